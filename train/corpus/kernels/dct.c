/* A cosine transform of blocks of sound, straight from its definition, with a table in a structure.
 */
#include "kernel.h"

#include <math.h>

enum { ROUNDS = 13000 };

struct transform {
    unsigned size;
    float *table, *out;
};

void run_transform(const struct transform *t, const float *in)
{
    for (unsigned k = 0; k < t->size; k++) {
        t->out[k] = 0;
        for (unsigned i = 0; i < t->size; i++)
            t->out[k] += in[i] * t->table[k * t->size + i];
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int size = at_run_time(144);
    const struct transform t = {(unsigned)size, allocate(size * size, sizeof(float)),
                                allocate(size, sizeof(float))};
    float *const in = allocate(size, sizeof *in);
    for (int k = 0; k < size; k++)
        for (int i = 0; i < size; i++)
            t.table[k * size + i] = (float)(cos(acos(-1) * (i + 0.5) * k / size) / size);
    void (*volatile const run)(const struct transform *, const float *) = run_transform;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < size; i++)
            in[i] = t.out[i] + (float)random_real();
        run(&t, in);
    }
    print_checksum(t.out, size, sizeof *t.out);
    free(t.table);
    free(t.out);
    free(in);
    return 0;
}
