/* Composites random pixels with several operators and formats: as they are, masked and scaled. */
#include "input.h"

#include <pixman.h>

enum { SIDE = 480 };

static pixman_image_t *noise(pixman_format_code_t format)
{
    pixman_image_t *const image = pixman_image_create_bits(format, SIDE, SIDE, NULL, 0);
    uint32_t *const words = pixman_image_get_data(image);
    for (int i = 0; i < pixman_image_get_stride(image) / 4 * SIDE; i++)
        words[i] = next_random();
    return image;
}

int main(void)
{
    static const pixman_op_t operators[] = {PIXMAN_OP_SRC,  PIXMAN_OP_OVER, PIXMAN_OP_ADD,
                                            PIXMAN_OP_ATOP, PIXMAN_OP_IN,   PIXMAN_OP_SCREEN};
    pixman_image_t *const sources[] = {noise(PIXMAN_a8r8g8b8), noise(PIXMAN_x8b8g8r8),
                                       noise(PIXMAN_a8r8g8b8)};
    pixman_image_t *const targets[] = {noise(PIXMAN_a8r8g8b8), noise(PIXMAN_r5g6b5),
                                       noise(PIXMAN_r8g8b8)};
    pixman_image_t *const masks[] = {NULL, noise(PIXMAN_a8)};
    pixman_transform_t scale;
    pixman_transform_init_scale(&scale, pixman_fixed_1 * 3 / 5, pixman_fixed_1 * 4 / 5);
    pixman_image_set_transform(sources[2], &scale);
    pixman_image_set_filter(sources[2], PIXMAN_FILTER_BILINEAR, NULL, 0);
    for (size_t i = 0; i < 108; i++) {
        pixman_image_t *const target = targets[i / 3 % 3];
        pixman_image_composite32(operators[i / 18], sources[i % 3], masks[i / 9 % 2], target, 0, 0,
                                 0, 0, 0, 0, SIDE, SIDE);
        fwrite(pixman_image_get_data(target), 4, SIDE, stdout);
    }
    return 0;
}
