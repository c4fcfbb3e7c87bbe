/* LU decomposition with partial pivoting, on a matrix that is an array of pointers to rows. */
#include "kernel.h"

#include <math.h>

enum { ROUNDS = 17 };

void decompose(double **a, int n)
{
    for (int k = 0; k < n; k++) {
        int pivot = k;
        for (int i = k + 1; i < n; i++)
            if (fabs(a[i][k]) > fabs(a[pivot][k]))
                pivot = i;
        double *const row = a[pivot];
        a[pivot] = a[k];
        a[k] = row;
        for (int i = k + 1; i < n; i++) {
            a[i][k] /= a[k][k];
            for (int j = k + 1; j < n; j++)
                a[i][j] -= a[i][k] * a[k][j];
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int n = at_run_time(380);
    double **const a = allocate(n, sizeof *a);
    for (int i = 0; i < n; i++)
        a[i] = allocate(n, sizeof **a);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                a[i][j] = random_real();
        decompose(a, n);
        print_checksum(a[n - 1], n, sizeof **a);
    }
    for (int i = 0; i < n; i++)
        free(a[i]);
    free(a);
    return 0;
}
