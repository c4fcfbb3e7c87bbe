/* A quantised layer of a neural network: products of bytes, summed in 32 bits and clamped. */
#include "kernel.h"

enum { BATCH = 64, WIDTH = 384, ROUNDS = 38 };

static int8_t weights[WIDTH * WIDTH];
static uint8_t activations[2][BATCH * WIDTH];

void layer(int batch, int width, const int8_t *matrix, const uint8_t *in, uint8_t *out)
{
    for (int sample = 0; sample < batch; sample++) {
        for (int unit = 0; unit < width; unit++) {
            int32_t sum = 0;
            for (int k = 0; k < width; k++)
                sum += matrix[unit * width + k] * in[sample * width + k];
            sum = sum / 2048 + in[sample * width + (unit + 1) % width] / 2 + 64;
            out[sample * width + unit] = (uint8_t)(sum < 0 ? 0 : sum > 255 ? 255 : sum);
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    for (int i = 0; i < WIDTH * WIDTH; i++)
        weights[i] = (int8_t)(random_below(255) - 127);
    for (int i = 0; i < BATCH * WIDTH; i++)
        activations[0][i] = (uint8_t)random_below(256);
    for (int round = 0; round < ROUNDS; round++)
        layer(at_run_time(BATCH), at_run_time(WIDTH), weights, activations[round % 2],
              activations[1 - round % 2]);
    print_checksum(activations, 2, sizeof *activations);
    return 0;
}
