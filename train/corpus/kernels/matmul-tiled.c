/* A product of column-major matrices of doubles, in tiles that fit the cache. */
#include "kernel.h"

enum { TILE = 48, ROUNDS = 6 };

static int smaller(int x, int y)
{
    return x < y ? x : y;
}

static void multiply_tile(int n, int rows, int columns, int inner, const double *restrict a,
                          const double *restrict b, double *restrict c)
{
    for (int j = 0; j < columns; j++) {
        for (int k = 0; k < inner; k++) {
            const double factor = b[k + j * n];
            for (int i = 0; i < rows; i++)
                c[i + j * n] += a[i + k * n] * factor;
        }
    }
}

void multiply_add(int n, const double *a, const double *b, double *c)
{
    for (int j = 0; j < n; j += TILE)
        for (int k = 0; k < n; k += TILE)
            for (int i = 0; i < n; i += TILE)
                multiply_tile(n, smaller(TILE, n - i), smaller(TILE, n - j), smaller(TILE, n - k),
                              &a[i + k * n], &b[k + j * n], &c[i + j * n]);
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int n = at_run_time(350);
    double *const a = allocate(n * n, sizeof *a);
    double *const b = allocate(n * n, sizeof *b);
    double *const c = allocate(n * n, sizeof *c);
    for (int i = 0; i < n * n; i++) {
        a[i] = random_real();
        b[i] = random_real();
    }
    for (int round = 0; round < ROUNDS; round++)
        multiply_add(n, a, b, c);
    print_checksum(c, n * n, sizeof *c);
    free(a);
    free(b);
    free(c);
    return 0;
}
