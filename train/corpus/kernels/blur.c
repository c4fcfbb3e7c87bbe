/* Sharpens a picture of bytes by taking away a Gaussian blur, made in two passes through shorts. */
#include "kernel.h"

enum { ROUNDS = 210 };

struct picture {
    int width, height;
    uint8_t *pixels;
};

static void blur_rows(const struct picture *picture, uint16_t *sums)
{
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *const row = picture->pixels + y * picture->width;
        for (int x = 2; x < picture->width - 2; x++)
            sums[y * picture->width + x] =
                (uint16_t)(row[x - 2] + 4 * row[x - 1] + 6 * row[x] + 4 * row[x + 1] + row[x + 2]);
    }
}

void sharpen(const struct picture *picture, uint16_t *sums, uint8_t *out)
{
    const int width = picture->width;
    blur_rows(picture, sums);
    for (int y = 2; y < picture->height - 2; y++) {
        for (int x = 2; x < width - 2; x++) {
            const uint16_t *const s = &sums[y * width + x];
            const int blurred =
                (s[-2 * width] + 4 * s[-width] + 6 * s[0] + 4 * s[width] + s[2 * width] + 128) >> 8;
            const int sharp = 2 * picture->pixels[y * width + x] - blurred;
            out[y * width + x] = (uint8_t)(sharp < 0 ? 0 : sharp > 255 ? 255 : sharp);
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    struct picture picture = {.width = at_run_time(720), .height = at_run_time(405)};
    const int count = picture.width * picture.height;
    picture.pixels = allocate(count, 1);
    uint16_t *const sums = allocate(count, sizeof *sums);
    uint8_t *const out = allocate(count, 1);
    for (int i = 0; i < count; i++)
        picture.pixels[i] = (uint8_t)(i % picture.width / 4 + random_below(64));
    for (int round = 0; round < ROUNDS; round++) {
        sharpen(&picture, sums, out);
        const int at = random_below(count);
        picture.pixels[at] = out[at];
    }
    print_checksum(out, count, 1);
    free(picture.pixels);
    free(sums);
    free(out);
    return 0;
}
