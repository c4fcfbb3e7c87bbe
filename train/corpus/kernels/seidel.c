/* Gauss-Seidel sweeps with over-relaxation. Each point needs the one just before it. */
#include "kernel.h"

#include <math.h>

enum { ROUNDS = 370 };

/* Returns the largest change. */
static double relax(int height, int width, double u[height][width], double omega)
{
    double largest = 0;
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            const double change =
                (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]) / 4 - u[y][x];
            u[y][x] += omega * change;
            if (fabs(change) > largest)
                largest = fabs(change);
        }
    }
    return largest;
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int height = at_run_time(280);
    const int width = at_run_time(340);
    double(*const u)[width] = allocate(height, sizeof *u);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            u[y][x] = random_real();
    double changes = 0;
    for (int round = 0; round < ROUNDS; round++)
        changes += relax(height, width, u, 1.6);
    print_checksum(u, height, sizeof *u);
    print_checksum(&changes, 1, sizeof changes);
    free(u);
    return 0;
}
