/* The stb workload: draws an image, writes it as JPEG and as PNG, and reads each back. With an
 * argument, the image is a chequered gradient, not noisy rings. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_NO_SIMD
#include "stb_image.h"
#include "stb_image_write.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 900, HEIGHT = 700, CHANNELS = 3, BYTES = WIDTH * HEIGHT * CHANNELS };

static unsigned char image[BYTES];
static unsigned char encoded[2 * BYTES];
static int encoded_length;

static void keep(void *context, void *bytes, int length)
{
    (void)context;
    memcpy(encoded + encoded_length, bytes, (size_t)length);
    encoded_length += length;
}

static int read_back(const char *format)
{
    int width;
    int height;
    int channels;
    unsigned char *const pixels =
        stbi_load_from_memory(encoded, encoded_length, &width, &height, &channels, CHANNELS);
    if (!pixels)
        return 1;
    uint32_t sum = 0;
    for (int i = 0; i < BYTES; i += 7)
        sum = sum * 31 + pixels[i];
    printf("%s: %d bytes, checksum %08x\n", format, encoded_length, sum);
    stbi_image_free(pixels);
    encoded_length = 0;
    return 0;
}

int main(int argc, char **argv)
{
    (void)argv;
    uint32_t noise = 1;
    for (uint32_t i = 0; i < BYTES; i++) {
        const uint32_t x = i / CHANNELS % WIDTH;
        const uint32_t y = i / CHANNELS / WIDTH;
        noise = noise * 1664525 + 1013904223;
        image[i] = (unsigned char)((x * x + y * y) / (700 + 900 * (i % CHANNELS)) + (noise >> 30));
        if (argc > 1)
            image[i] = (unsigned char)((x / 24 + y / 16) % 2 * 90 + (x + i % CHANNELS * y) / 9);
    }
    int failed = 0;
    for (int quality = 50; quality <= 95; quality += 15) {
        stbi_write_jpg_to_func(keep, NULL, WIDTH, HEIGHT, CHANNELS, image, quality);
        failed |= read_back("jpeg");
    }
    stbi_write_png_to_func(keep, NULL, WIDTH, HEIGHT, CHANNELS, image, WIDTH * CHANNELS);
    return failed | read_back("png");
}
