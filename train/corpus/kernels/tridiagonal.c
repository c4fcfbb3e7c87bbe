/* An implicit step of diffusion along each row of a grid, by elimination and back substitution. */
#include "kernel.h"

enum { N = 260, ROUNDS = 400 };

void diffuse_rows(int n, double rate, double u[N][N], double ratios[N][N], double rests[N][N])
{
    for (int i = 0; i < n; i++) {
        ratios[i][0] = 0;
        rests[i][0] = u[i][0];
        for (int j = 1; j < n - 1; j++) {
            const double pivot = 1 + 2 * rate - rate * ratios[i][j - 1];
            ratios[i][j] = rate / pivot;
            rests[i][j] = (u[i][j] + rate * rests[i][j - 1]) / pivot;
        }
        for (int j = n - 2; j > 0; j--)
            u[i][j] = ratios[i][j] * u[i][j + 1] + rests[i][j];
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    double(*volatile const grids)[N][N] = allocate(3, sizeof *grids);
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            grids[0][i][j] = random_real();
    for (int round = 0; round < ROUNDS; round++)
        diffuse_rows(at_run_time(N), 0.3, grids[0], grids[1], grids[2]);
    print_checksum(grids[0], N, sizeof **grids);
    free(grids);
    return 0;
}
