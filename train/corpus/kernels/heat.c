/* Heat spreading through a block: a seven-point stencil on flat arrays that swap places. */
#include "kernel.h"

#include <math.h>

enum { ROUNDS = 1200 };

void diffuse(int nx, int ny, int nz, double rate, const double *restrict old, double *restrict now)
{
    const int plane = nx * ny;
    for (int z = 1; z < nz - 1; z++) {
        for (int y = 1; y < ny - 1; y++) {
            for (int x = 1; x < nx - 1; x++) {
                const int at = z * plane + y * nx + x;
                const double around = old[at - 1] + old[at + 1] + old[at - nx] + old[at + nx] +
                                      old[at - plane] + old[at + plane];
                now[at] = old[at] + rate * (around - 6 * old[at]);
            }
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int nx = at_run_time(70);
    const int ny = at_run_time(50);
    const int nz = at_run_time(40);
    const int cells = nx * ny * nz;
    double *old = allocate(cells, sizeof *old);
    double *now = allocate(cells, sizeof *now);
    for (int i = 0; i < cells; i++)
        old[i] = now[i] = 300 + 20 * cos(0.001 * i) + random_real();
    for (int round = 0; round < ROUNDS; round++) {
        diffuse(nx, ny, nz, 0.1, old, now);
        double *const spare = old;
        old = now;
        now = spare;
    }
    print_checksum(old, cells, sizeof *old);
    free(old);
    free(now);
    return 0;
}
