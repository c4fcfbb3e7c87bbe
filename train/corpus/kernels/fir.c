/* A low-pass filter on 16-bit samples, in fixed point with rounding and saturation. */
#include "kernel.h"

#include <math.h>

enum { TAPS = 47, SAMPLES = 48000, ROUNDS = 120 };

static int16_t taps[TAPS];
static int16_t signal[SAMPLES + TAPS], filtered[SAMPLES];

static void design_filter(void)
{
    const double pi = acos(-1);
    for (int i = 0; i < TAPS; i++) {
        const int from_middle = i - TAPS / 2;
        const double ideal = from_middle ? sin(0.3 * pi * from_middle) / (pi * from_middle) : 0.3;
        taps[i] = (int16_t)lround(32767 * ideal * (0.54 + 0.46 * cos(2 * pi * from_middle / TAPS)));
    }
}

void filter(const int16_t *in, int16_t *out, size_t count, const int16_t *weights, size_t length)
{
    for (size_t i = 0; i < count; i++) {
        int32_t sum = 1 << 14;
        for (size_t k = 0; k < length; k++)
            sum += weights[k] * in[i + k];
        sum >>= 15;
        out[i] = (int16_t)(sum > INT16_MAX ? INT16_MAX : sum < INT16_MIN ? INT16_MIN : sum);
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    design_filter();
    for (int i = 0; i < SAMPLES + TAPS; i++)
        signal[i] = (int16_t)(random_below(40000) - 20000);
    for (int round = 0; round < ROUNDS; round++) {
        filter(signal, filtered, SAMPLES, taps, (size_t)at_run_time(TAPS));
        for (int i = 0; i < SAMPLES; i++)
            signal[i] = (int16_t)(signal[i + 1] - filtered[i] / 64);
    }
    print_checksum(filtered, SAMPLES, sizeof *filtered);
    return 0;
}
