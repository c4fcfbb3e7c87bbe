#include "input.h"

#include <jpeglib.h>

static struct jpeg_error_mgr errors;

static unsigned long encode(unsigned char *pixels, int side, int round, unsigned char **file)
{
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, file, &size);
    jpeg.image_width = jpeg.image_height = side;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 90 - 2 * round, TRUE);
    if (round % 4 == 3)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < side; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){pixels + 3 * side * y}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return size;
}

static void decode(const unsigned char *file, unsigned long size, unsigned char *pixels)
{
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_decompress(&jpeg);
    jpeg_mem_src(&jpeg, file, size);
    jpeg_read_header(&jpeg, TRUE);
    jpeg_start_decompress(&jpeg);
    for (unsigned y = 0; y < jpeg.output_height; y++)
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){pixels + 3 * jpeg.output_width * y}, 1);
    jpeg_finish_decompress(&jpeg);
    jpeg_destroy_decompress(&jpeg);
}

int main(void)
{
    size_t length;
    char *const ppm = read_input(&length);
    const int side = atoi(ppm + 3);
    unsigned char *const pixels = (unsigned char *)ppm + length - 3 * side * side;
    for (int round = 0; round < 12; round++) {
        unsigned char *file = NULL;
        const unsigned long size = encode(pixels, side, round, &file);
        decode(file, size, pixels);
        free(file);
    }
    return fwrite(ppm, 1, length, stdout) != length;
}
