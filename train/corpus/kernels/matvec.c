/* The largest singular vector of a matrix, by products with it and with its transpose. */
#include "kernel.h"

#include <math.h>

enum { ROUNDS = 1100 };

static void times(int m, int n, double a[m][n], const double x[n], double y[m])
{
    for (int i = 0; i < m; i++) {
        y[i] = 0;
        for (int j = 0; j < n; j++)
            y[i] += a[i][j] * x[j];
    }
}

static void transpose_times(int m, int n, double a[m][n], const double y[m], double x[n])
{
    for (int j = 0; j < n; j++)
        x[j] = 0;
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            x[j] += a[i][j] * y[i];
}

static void normalise(int n, double x[n])
{
    double squares = 0;
    for (int j = 0; j < n; j++)
        squares += x[j] * x[j];
    const double length = sqrt(squares);
    for (int j = 0; j < n; j++)
        x[j] /= length;
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int m = at_run_time(410);
    const int n = at_run_time(330);
    double(*const a)[n] = allocate(m, sizeof *a);
    double *const x = allocate(n, sizeof *x);
    double *const y = allocate(m, sizeof *y);
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            a[i][j] = random_real();
    x[0] = 1;
    for (int round = 0; round < ROUNDS; round++) {
        times(m, n, a, x, y);
        transpose_times(m, n, a, y, x);
        normalise(n, x);
    }
    print_checksum(x, n, sizeof *x);
    free(a);
    free(x);
    free(y);
    return 0;
}
