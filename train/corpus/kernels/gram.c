/* Adds the products of a matrix with its own transpose to the lower triangle of another. */
#include "kernel.h"

enum { N = 240, DEPTH = 200, ROUNDS = 80 };

void add_gram(int n, int depth, double keep, double scale, double c[N][N], double a[N][DEPTH])
{
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++)
            c[i][j] *= keep;
        for (int k = 0; k < depth; k++)
            for (int j = 0; j <= i; j++)
                c[i][j] += scale * a[i][k] * a[j][k];
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    double(*volatile const c)[N] = allocate(N, sizeof *c);
    double(*volatile const a)[DEPTH] = allocate(N, sizeof *a);
    for (int i = 0; i < N; i++)
        for (int k = 0; k < DEPTH; k++)
            a[i][k] = random_real();
    for (int round = 0; round < ROUNDS; round++)
        add_gram(N, DEPTH, 0.9, random_real(), c, a);
    print_checksum(c, N, sizeof *c);
    free(c);
    free(a);
    return 0;
}
