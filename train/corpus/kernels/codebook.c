/* Finds the entry of a codebook that is nearest to each vector, by a weighted squared error. */
#include "kernel.h"

#include <float.h>

enum { ENTRIES = 250, LENGTH = 40, ROUNDS = 34000 };

int nearest(const float *target, const float *weights, const float *book, int entries, int length)
{
    float least = FLT_MAX;
    int best = 0;
    for (int entry = 0; entry < entries; entry++) {
        float error = 0;
        for (int k = 0; k < length; k++) {
            const float difference = target[k] - *book++;
            error += weights[k] * difference * difference;
        }
        if (error < least) {
            least = error;
            best = entry;
        }
    }
    return best;
}

int main(int argc, char **argv)
{
    static float book[ENTRIES * LENGTH];
    static int uses[ENTRIES];
    float target[LENGTH];
    float weights[LENGTH];
    random_seed(argc, argv);
    for (int i = 0; i < ENTRIES * LENGTH; i++)
        book[i] = (float)random_real();
    for (int k = 0; k < LENGTH; k++)
        weights[k] = (float)(2 + random_real());
    for (int round = 0; round < ROUNDS; round++) {
        for (int k = 0; k < LENGTH; k++)
            target[k] = (float)random_real();
        uses[nearest(target, weights, book, at_run_time(ENTRIES), at_run_time(LENGTH))]++;
    }
    print_checksum(uses, ENTRIES, sizeof *uses);
    return 0;
}
