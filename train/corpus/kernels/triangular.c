/* Solves L y = b by rows and then L' x = y by columns, for one right-hand side after another. */
#include "kernel.h"

enum { ROUNDS = 1300 };

void solve_forward(size_t n, const double *lower, double *x)
{
    for (size_t i = 0; i < n; i++) {
        double rest = x[i];
        for (size_t j = 0; j < i; j++)
            rest -= lower[i * n + j] * x[j];
        x[i] = rest / lower[i * n + i];
    }
}

void solve_backward(size_t n, const double *lower, double *x)
{
    for (size_t i = n; i-- > 0;) {
        x[i] /= lower[i * n + i];
        for (size_t j = 0; j < i; j++)
            x[j] -= lower[i * n + j] * x[i];
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int n = at_run_time(450);
    double *const lower = allocate(n * n, sizeof *lower);
    double *const x = allocate(n, sizeof *x);
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            lower[i * n + j] = i == j ? 1.02 : random_real() / n;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < n; i++)
            x[i] += random_real();
        solve_forward((size_t)n, lower, x);
        solve_backward((size_t)n, lower, x);
    }
    print_checksum(x, n, sizeof *x);
    free(lower);
    free(x);
    return 0;
}
