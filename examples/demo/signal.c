#include "demo.h"

void signal_filter(int16_t *out, const int16_t *in, size_t count, const int16_t *taps)
{
    for (size_t i = 0; i + TAPS <= count; i++) {
        int32_t sum = 0;
        for (size_t tap = 0; tap < TAPS; tap++)
            sum += in[i + tap] * taps[tap];
        out[i] = (int16_t)(sum >> 10);
    }
}

size_t signal_best_lag(const int16_t *samples, size_t window, size_t most)
{
    size_t best = 0;
    int32_t best_score = INT32_MIN;
    for (size_t lag = 1; lag <= most; lag++) {
        int32_t score = 0;
        for (size_t i = 0; i < window; i++)
            score += (samples[i] * samples[i + lag]) >> 12;
        if (score > best_score) {
            best_score = score;
            best = lag;
        }
    }
    return best;
}

int signal_peak(const int16_t *samples, size_t count)
{
    int peak = 0;
    for (size_t i = 0; i < count; i++) {
        const int level = samples[i] < 0 ? -samples[i] : samples[i];
        peak = level > peak ? level : peak;
    }
    return peak;
}
