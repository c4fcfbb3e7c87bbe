/* LU decomposition in place without pivoting, with each entry summed where it is stored. */
#include "kernel.h"

enum { ROUNDS = 9 };

void factorise(int n, double a[n][n])
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < i; j++) {
            for (int k = 0; k < j; k++)
                a[i][j] -= a[i][k] * a[k][j];
            a[i][j] /= a[j][j];
        }
        for (int j = i; j < n; j++)
            for (int k = 0; k < i; k++)
                a[i][j] -= a[i][k] * a[k][j];
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int n = at_run_time(420);
    double(*const a)[n] = allocate(n, sizeof *a);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                a[i][j] = random_real() + (i == j ? n : 0);
        factorise(n, a);
        print_checksum(a[n - 1], n, sizeof **a);
    }
    free(a);
    return 0;
}
