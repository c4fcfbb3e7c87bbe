/* A little of what programs spend their time on: filtering sound, scanning pixels, counting words.
 */
#ifndef DEMO_H
#define DEMO_H

#include <stddef.h>
#include <stdint.h>

enum { TAPS = 24 };

void signal_filter(int16_t *out, const int16_t *in, size_t count, const int16_t *taps);
size_t signal_best_lag(const int16_t *samples, size_t window, size_t most);
int signal_peak(const int16_t *samples, size_t count);

void picture_blur(uint8_t *out, const uint8_t *in, int width, int height);
void picture_histogram(uint32_t *bins, const uint8_t *pixels, size_t count);

uint32_t words_hash(const char *text, size_t length);
size_t words_count(const char *text, size_t length);

#endif
