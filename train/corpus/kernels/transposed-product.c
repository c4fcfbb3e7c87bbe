/* Multiplies a matrix in place by the transpose of a triangular one with ones on its diagonal. */
#include "kernel.h"

enum { ROUNDS = 50 };

void multiply_in_place(int m, int n, double scale, double a[m][m], double b[m][n])
{
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < n; j++) {
            for (int k = i + 1; k < m; k++)
                b[i][j] += a[k][i] * b[k][j];
            b[i][j] *= scale;
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int m = at_run_time(220);
    const int n = at_run_time(260);
    double(*const a)[m] = allocate(m, sizeof *a);
    double(*const b)[n] = allocate(m, sizeof *b);
    for (int i = 0; i < m; i++) {
        for (int j = 0; j < m; j++)
            a[i][j] = random_real() / m;
        for (int j = 0; j < n; j++)
            b[i][j] = random_real();
    }
    for (int round = 0; round < ROUNDS; round++)
        multiply_in_place(m, n, 1 + random_real() / 100, a, b);
    print_checksum(b, m, sizeof *b);
    free(a);
    free(b);
    return 0;
}
