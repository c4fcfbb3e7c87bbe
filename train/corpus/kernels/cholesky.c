/* The Cholesky factor of a Gaussian process's covariance, stored as a packed lower triangle. */
#include "kernel.h"

#include <math.h>

enum { N = 520, ROUNDS = 10 };

static double places[N];
static double packed[N * (N + 1) / 2];

static double *row(int i)
{
    return &packed[i * (i + 1) / 2];
}

static void fill(void)
{
    for (int i = 0; i < N; i++) {
        places[i] = random_real();
        for (int j = 0; j <= i; j++)
            row(i)[j] = exp(-fabs(places[i] - places[j]));
        row(i)[i] += 0.1;
    }
}

static void factorise(void)
{
    for (int i = 0; i < N; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = row(i)[j];
            for (int k = 0; k < j; k++)
                rest -= row(i)[k] * row(j)[k];
            row(i)[j] = i == j ? sqrt(rest) : rest / row(j)[j];
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    for (int round = 0; round < ROUNDS; round++) {
        fill();
        factorise();
        print_checksum(row(N - 1), N, sizeof *packed);
    }
    return 0;
}
