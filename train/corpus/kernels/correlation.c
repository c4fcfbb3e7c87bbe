/* The autocorrelation of frames of speech, and the lag of the pitch, with pointers that walk. */
#include "kernel.h"

enum { FRAME = 320, ORDER = 24, LEAST_LAG = 20, MOST_LAG = 147, ROUNDS = 5500 };

void autocorrelate(const float *frame, int length, int lags, double *sums)
{
    for (int lag = 0; lag < lags; lag++) {
        double sum = 0;
        for (int i = lag; i < length; i++)
            sum += (double)frame[i] * frame[i - lag];
        sums[lag] = sum;
    }
}

int pitch_of(const float *frame, int length)
{
    float most = 0;
    int pitch = LEAST_LAG;
    for (int lag = LEAST_LAG; lag <= MOST_LAG; lag++) {
        const float *now = frame;
        const float *past = frame - lag;
        float sum = 0;
        while (now < frame + length)
            sum += *now++ * *past++;
        if (sum > most) {
            most = sum;
            pitch = lag;
        }
    }
    return pitch;
}

int main(int argc, char **argv)
{
    static float speech[MOST_LAG + FRAME];
    double sums[ORDER];
    double total = 0;
    random_seed(argc, argv);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = round ? round % 8 : 0; i < MOST_LAG + FRAME; i += round ? 8 : 1)
            speech[i] = (float)random_real();
        autocorrelate(speech + MOST_LAG, at_run_time(FRAME), at_run_time(ORDER), sums);
        total += sums[round % ORDER] * pitch_of(speech + MOST_LAG, at_run_time(FRAME));
    }
    print_checksum(&total, 1, sizeof total);
    return 0;
}
