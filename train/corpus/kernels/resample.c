/* Lowers the rate of a sound by a whole factor, with a low-pass filter, into 16-bit samples. */
#include "kernel.h"

enum { TAPS = 96, SAMPLES = 30000, FACTOR = 3, ROUNDS = 400 };

void decimate(const float *in, short *out, unsigned count, unsigned factor, const float *taps,
              unsigned length)
{
    while (count--) {
        float sum = 0;
        for (unsigned k = 0; k < length; k++)
            sum += taps[length - 1 - k] * in[k];
        if (sum > 1)
            sum = 1;
        else if (sum < -1)
            sum = -1;
        *out++ = (short)(sum * 32767);
        in += factor;
    }
}

int main(int argc, char **argv)
{
    static float in[SAMPLES + TAPS];
    static short out[SAMPLES / FACTOR];
    float taps[TAPS];
    random_seed(argc, argv);
    for (int k = 0; k < TAPS; k++)
        taps[k] = (float)(random_real() / 12);
    for (int i = 0; i < SAMPLES + TAPS; i++)
        in[i] = (float)random_real();
    for (int round = 0; round < ROUNDS; round++) {
        decimate(in, out, SAMPLES / FACTOR, (unsigned)at_run_time(FACTOR), taps,
                 (unsigned)at_run_time(TAPS));
        in[round] = (float)out[round] / 32767;
    }
    print_checksum(out, SAMPLES / FACTOR, sizeof *out);
    return 0;
}
