/* Electromagnetic waves in an uneven medium, by finite differences in time on a staggered grid. */
#include "kernel.h"

#include <math.h>

enum { ROUNDS = 2100 };

struct field {
    int width, height;
    float step;
    float *ez, *hx, *hy, *medium;
};

static void advance_magnetic(struct field *f)
{
    for (int y = 0; y < f->height - 1; y++) {
        for (int x = 0; x < f->width - 1; x++) {
            const int at = y * f->width + x;
            f->hx[at] -= f->step * (f->ez[at + f->width] - f->ez[at]);
            f->hy[at] += f->step * (f->ez[at + 1] - f->ez[at]);
        }
    }
}

static void advance_electric(struct field *f)
{
    for (int y = 1; y < f->height - 1; y++) {
        for (int x = 1; x < f->width - 1; x++) {
            const int at = y * f->width + x;
            f->ez[at] +=
                f->medium[at] * (f->hy[at] - f->hy[at - 1] - f->hx[at] + f->hx[at - f->width]);
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    struct field f = {.width = at_run_time(260), .height = at_run_time(200), .step = 0.5F};
    const int cells = f.width * f.height;
    f.ez = allocate(cells, sizeof *f.ez);
    f.hx = allocate(cells, sizeof *f.hx);
    f.hy = allocate(cells, sizeof *f.hy);
    f.medium = allocate(cells, sizeof *f.medium);
    for (int i = 0; i < cells; i++) {
        f.ez[i] = (float)(0.01 * random_real());
        f.medium[i] = (float)(0.4 + 0.1 * random_real());
    }
    for (int round = 0; round < ROUNDS; round++) {
        f.ez[(cells + f.width) / 2] += sinf(0.2F * (float)round);
        advance_magnetic(&f);
        advance_electric(&f);
    }
    print_checksum(f.ez, cells, sizeof *f.ez);
    free(f.ez);
    free(f.hx);
    free(f.hy);
    free(f.medium);
    return 0;
}
