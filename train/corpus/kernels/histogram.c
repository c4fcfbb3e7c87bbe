/* Histogram equalisation of a grey picture: counting into bins, and looking up in a table. */
#include "kernel.h"

enum { LEVELS = 256, ROUNDS = 790 };

static void count_levels(const unsigned char *pixels, int count, unsigned bins[LEVELS])
{
    for (int i = 0; i < count; i++)
        bins[pixels[i]]++;
}

void equalise(const unsigned char *in, unsigned char *out, int count)
{
    unsigned bins[LEVELS] = {0};
    unsigned char table[LEVELS];
    count_levels(in, count, bins);
    unsigned darker = 0;
    for (int level = 0; level < LEVELS; level++) {
        darker += bins[level];
        table[level] = (unsigned char)((LEVELS - 1.0) * darker / count);
    }
    for (int i = 0; i < count; i++)
        out[i] = table[in[i]];
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int count = at_run_time(640 * 480);
    unsigned char *const in = allocate(count, 1);
    unsigned char *const out = allocate(count, 1);
    for (int i = 0; i < count; i++)
        in[i] = (unsigned char)(60 + i % 640 / 8 + random_below(40));
    for (int round = 0; round < ROUNDS; round++) {
        equalise(in, out, count);
        in[round] = out[count - 1 - round];
    }
    print_checksum(out, count, 1);
    free(in);
    free(out);
    return 0;
}
