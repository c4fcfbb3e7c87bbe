/* Writes a square PPM as PNG with each filter, and reads it back into several pixel formats. */
#include "png.h"
#include "input.h"

#include <string.h>

static png_byte file[8 << 20], pixels[8 << 20];
static size_t file_length;

static void append(png_structp png, png_bytep bytes, size_t length)
{
    (void)png;
    memcpy(file + file_length, bytes, length);
    file_length += length;
}

static void write_png(png_bytep rgb, png_uint_32 side, int filters, int interlace)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    file_length = 0;
    png_set_write_fn(png, NULL, append, NULL);
    png_set_compression_level(png, 0);
    png_set_filter(png, 0, filters);
    png_set_IHDR(png, info, side, side, 8, PNG_COLOR_TYPE_RGB, interlace, 0, 0);
    png_write_info(png, info);
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
        for (size_t row = 0; row < side; row++)
            png_write_row(png, rgb + 3 * row * side);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
}

int main(void)
{
    static const int filters[] = {PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_ALL_FILTERS};
    static const png_uint_32 formats[] = {PNG_FORMAT_BGRA, PNG_FORMAT_GRAY, PNG_FORMAT_LINEAR_RGB};
    size_t length;
    char *const ppm = read_input(&length);
    const size_t side = strtoul(ppm + 2, NULL, 10);
    for (size_t round = 0; round < 24; round++) {
        write_png((png_bytep)ppm + length - 3 * side * side, (png_uint_32)side, filters[round % 4],
                  round % 5 == 0);
        png_image image = {.version = PNG_IMAGE_VERSION};
        if (!png_image_begin_read_from_memory(&image, file, file_length))
            return 1;
        image.format = formats[round % 3];
        if (!png_image_finish_read(&image, NULL, pixels, 0, NULL))
            return 1;
        fwrite(pixels, 1, side * side / 8, stdout);
    }
    return 0;
}
