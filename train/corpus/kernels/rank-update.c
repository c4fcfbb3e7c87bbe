/* Symmetric updates of rank two to the upper triangle of a matrix that slowly forgets. */
#include "kernel.h"

#include <math.h>

enum { N = 300, ROUNDS = 5500 };

static void update(int n, double s[N][N], double decay, const double u[N], const double v[N])
{
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++)
            s[i][j] = decay * s[i][j] + u[i] * v[j] + v[i] * u[j];
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    double(*const s)[N] = allocate(N, sizeof *s);
    double u[N];
    double v[N];
    for (int i = 0; i < N; i++)
        u[i] = sin(0.05 * i);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < N; i++)
            v[i] = random_real();
        update(N, s, 0.999, u, v);
    }
    print_checksum(s, N, sizeof *s);
    free(s);
    return 0;
}
