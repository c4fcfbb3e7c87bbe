/* Converts interleaved RGB bytes to planes of luma and chroma and back, in fixed point. */
#include "kernel.h"

enum { PIXELS = 512 * 384, ROUNDS = 180 };

static uint8_t clamp(int value)
{
    if (value < 0)
        return 0;
    return value > 255 ? 255 : (uint8_t)value;
}

void to_planes(const uint8_t *restrict rgb, uint8_t *restrict y, uint8_t *restrict cb,
               uint8_t *restrict cr, size_t count)
{
    for (size_t i = 0; i < count; i++, rgb += 3) {
        y[i] = (uint8_t)((77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8);
        cb[i] = (uint8_t)((-43 * rgb[0] - 85 * rgb[1] + 128 * rgb[2] + 32895) >> 8);
        cr[i] = (uint8_t)((128 * rgb[0] - 107 * rgb[1] - 21 * rgb[2] + 32895) >> 8);
    }
}

void from_planes(const uint8_t *y, const uint8_t *cb, const uint8_t *cr, uint8_t *rgb, size_t count)
{
    while (count-- > 0) {
        const int luma = *y++ * 256 + 128;
        const int blue = *cb++ - 128;
        const int red = *cr++ - 128;
        *rgb++ = clamp((luma + 359 * red) >> 8);
        *rgb++ = clamp((luma - 88 * blue - 183 * red) >> 8);
        *rgb++ = clamp((luma + 454 * blue) >> 8);
    }
}

int main(int argc, char **argv)
{
    static uint8_t rgb[3 * PIXELS];
    static uint8_t planes[3][PIXELS];
    random_seed(argc, argv);
    for (int i = 0; i < 3 * PIXELS; i++)
        rgb[i] = (uint8_t)random_below(256);
    const size_t count = (size_t)at_run_time(PIXELS);
    for (int round = 0; round < ROUNDS; round++) {
        to_planes(rgb, planes[0], planes[1], planes[2], count);
        from_planes(planes[0], planes[1], planes[2], rgb, count);
    }
    print_checksum(rgb, PIXELS, 3);
    return 0;
}
