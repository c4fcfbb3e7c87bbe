/* The textbook matrix product, with a dot product innermost, on static arrays of doubles. */
#include "kernel.h"

enum { N = 220, ROUNDS = 46 };

static double a[N][N], b[N][N], c[N][N];

static void multiply_add(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                c[i][j] += a[i][k] * b[k][j];
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            a[i][j] = random_real();
            b[i][j] = random_real();
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        multiply_add();
        a[round % N][0] = random_real();
    }
    print_checksum(c, N, sizeof *c);
    return 0;
}
