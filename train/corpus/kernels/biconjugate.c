/* The two products of a step of biconjugate gradients, made in one pass over the matrix. */
#include "kernel.h"

enum { ROUNDS = 1300 };

void both_products(int rows, int columns, const double *a, const double *p, const double *r,
                   double *q, double *s)
{
    for (int j = 0; j < columns; j++)
        s[j] = 0;
    for (int i = 0; i < rows; i++) {
        q[i] = 0;
        for (int j = 0; j < columns; j++) {
            s[j] += r[i] * a[i * columns + j];
            q[i] += a[i * columns + j] * p[j];
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int n = at_run_time(310);
    double *const a = allocate(n * n, sizeof *a);
    double *const vectors = allocate(4 * n, sizeof *vectors);
    for (int i = 0; i < n * n; i++)
        a[i] = random_real() / n;
    void (*volatile const step)(int, int, const double *, const double *, const double *, double *,
                                double *) = both_products;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 2 * n; i++)
            vectors[i] = vectors[2 * n + i] + (i + round) % 7;
        step(n, n, a, vectors, vectors + n, vectors + 2 * n, vectors + 3 * n);
    }
    print_checksum(vectors, 4 * n, sizeof *vectors);
    free(a);
    free(vectors);
    return 0;
}
