#include "demo.h"

#include <stdio.h>

enum { SAMPLES = 40000, SIDE = 400, PIXELS = SIDE * SIDE, LETTERS = 30000, ROUNDS = 150 };

static int16_t sound[SAMPLES], filtered[SAMPLES], taps[TAPS];
static uint8_t picture[PIXELS], blurred[PIXELS];
static char text[LETTERS];
static uint32_t bins[256];

static uint32_t noise(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return state >> 16;
}

static void make_inputs(void)
{
    for (int i = 0; i < SAMPLES; i++)
        sound[i] = (int16_t)(i % 90 * 40 + (int)(noise() % 500));
    for (int i = 0; i < TAPS; i++)
        taps[i] = (int16_t)(noise() % 80);
    for (int i = 0; i < PIXELS; i++)
        picture[i] = (uint8_t)noise();
    for (int i = 0; i < LETTERS; i++)
        text[i] = (char)(noise() % 6 ? 'a' + noise() % 26 : ' ');
}

int main(void)
{
    uint64_t checksum = 0;
    make_inputs();
    for (int round = 0; round < ROUNDS; round++) {
        signal_filter(filtered, sound, SAMPLES, taps);
        checksum +=
            signal_best_lag(filtered + round, 2000, 200) + (size_t)signal_peak(filtered, SAMPLES);
        picture_blur(blurred, picture, SIDE, SIDE);
        picture_histogram(bins, blurred, PIXELS);
        checksum += bins[round] + words_hash(text, LETTERS) + words_count(text, LETTERS);
    }
    printf("checksum %llu\n", (unsigned long long)checksum);
    return 0;
}
