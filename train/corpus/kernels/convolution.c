/* A convolutional layer: 3 x 3 windows over several channels of floats, then a rectifier. */
#include "kernel.h"

enum { CHANNELS = 12, SIDE = 56, WINDOW = 3, ROUNDS = 57 };

static float picture[CHANNELS][SIDE + WINDOW - 1][SIDE + WINDOW - 1];
static float weights[CHANNELS][CHANNELS][WINDOW][WINDOW];
static float totals[CHANNELS][SIDE][SIDE];

static float response(int feature, int y, int x)
{
    float sum = 0;
    for (int channel = 0; channel < CHANNELS; channel++)
        for (int dy = 0; dy < WINDOW; dy++)
            for (int dx = 0; dx < WINDOW; dx++)
                sum += weights[feature][channel][dy][dx] * picture[channel][y + dy][x + dx];
    return sum;
}

static void convolve(float bias)
{
    for (int feature = 0; feature < CHANNELS; feature++) {
        for (int y = 0; y < SIDE; y++) {
            for (int x = 0; x < SIDE; x++) {
                const float value = response(feature, y, x) + bias;
                totals[feature][y][x] += value > 0 ? value : 0;
            }
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    for (int channel = 0; channel < CHANNELS; channel++) {
        for (int y = 0; y < SIDE + WINDOW - 1; y++)
            for (int x = 0; x < SIDE + WINDOW - 1; x++)
                picture[channel][y][x] = (float)random_real();
        for (int feature = 0; feature < CHANNELS; feature++)
            for (int i = 0; i < WINDOW * WINDOW; i++)
                weights[feature][channel][i / WINDOW][i % WINDOW] = (float)random_real();
    }
    for (int round = 0; round < ROUNDS; round++) {
        convolve((float)random_real());
        picture[round % CHANNELS][1][1] += 1;
    }
    print_checksum(totals, CHANNELS, sizeof *totals);
    return 0;
}
