/* A sparse packing problem with made-up coefficients. */
param n := 700;
var x{1..n} >= 0, <= 3;
maximize worth: sum{j in 1..n} (10 + (j * j * 7) mod 23) * x[j];
subject to room{i in 1..n}:
    sum{k in 1..12} (1 + (i * k * 5 + k * k) mod 9) * x[1 + (i * k * k * 31 + k * 17) mod n] <= 40 + i mod 30;
solve;
printf "%.4f\n", worth;
end;
