/* The textbook matrix product, on matrices that are arrays of pointers to rows. */
#include "kernel.h"

enum { ROUNDS = 30 };

void multiply(int n, double **a, double **b, double **c)
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            c[i][j] = 0;
            for (int k = 0; k < n; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int n = at_run_time(210);
    double **const rows = allocate(3 * n, sizeof *rows);
    for (int i = 0; i < 3 * n; i++) {
        double *const row = rows[i % 3 * n + i / 3] = allocate(n, sizeof **rows);
        for (int j = 0; j < n; j++)
            row[j] = random_real();
    }
    for (int round = 0; round < ROUNDS; round++) {
        multiply(n, rows, rows + n, rows + 2 * n);
        rows[0][round] = rows[3 * n - 1][round];
    }
    for (int i = 0; i < 3 * n; i++) {
        if (i % n == 0)
            print_checksum(rows[i], n, sizeof **rows);
        free(rows[i]);
    }
    free(rows);
    return 0;
}
