/* Runs the demo's routines on inputs that fit a microcontroller's memory. */
#include "../demo/demo.h"

#include <stdio.h>

enum { SAMPLES = 2400, SIDE = 40, PIXELS = SIDE * SIDE };

static int16_t sound[SAMPLES], filtered[SAMPLES], taps[TAPS];
static uint8_t picture[PIXELS], blurred[PIXELS];
static uint32_t bins[256];
static const char text[] = "a few words to count";

int main(void)
{
    for (int i = 0; i < SAMPLES; i++)
        sound[i] = (int16_t)(i % 90 * 40 + i * i % 500);
    for (int i = 0; i < TAPS; i++)
        taps[i] = (int16_t)(i * 7 % 80);
    for (int i = 0; i < PIXELS; i++)
        picture[i] = (uint8_t)(i * i / 3);
    signal_filter(filtered, sound, SAMPLES, taps);
    picture_blur(blurred, picture, SIDE, SIDE);
    picture_histogram(bins, blurred, PIXELS);
    printf("lag %u, peak %d, grey %u, words %u\n", (unsigned)signal_best_lag(filtered, 2000, 200),
           (int)signal_peak(filtered, SAMPLES), (unsigned)bins[128],
           (unsigned)words_count(text, sizeof text - 1));
    return 0;
}
