#include "demo.h"

void picture_blur(uint8_t *out, const uint8_t *in, int width, int height)
{
    for (int y = 1; y < height - 1; y++) {
        for (int x = 1; x < width - 1; x++) {
            const int at = y * width + x;
            const int around = in[at - width] + in[at - 1] + in[at + 1] + in[at + width];
            out[at] = (uint8_t)((4 * in[at] + around) >> 3);
        }
    }
}

void picture_histogram(uint32_t *bins, const uint8_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bins[pixels[i]]++;
}
