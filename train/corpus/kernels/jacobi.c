/* Poisson's equation on a square, by Jacobi sweeps between two static grids of floats. */
#include "kernel.h"

enum { N = 250, ROUNDS = 2000 };

static float grid[N][N], next[N][N], source[N][N];

static void sweep(float to[N][N], float from[N][N])
{
    for (int y = 1; y < N - 1; y++)
        for (int x = 1; x < N - 1; x++)
            to[y][x] = 0.25F * (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1] -
                                source[y][x]);
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    for (int y = 0; y < N; y++)
        for (int x = 0; x < N; x++)
            source[y][x] = (float)random_real();
    for (int round = 0; round < ROUNDS; round++) {
        sweep(next, grid);
        sweep(grid, next);
    }
    print_checksum(grid, N, sizeof *grid);
    return 0;
}
