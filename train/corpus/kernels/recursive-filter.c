/* Smooths a picture with a recursive filter, forwards and back along its rows and then its columns.
 */
#include "kernel.h"

enum { ROUNDS = 170 };

static void smooth_lines(const float *in, float *out, int lines, int length, int across, int along)
{
    const float near = 1.1F;
    const float far = -0.3F;
    for (int line = 0; line < lines; line++) {
        float last = 0;
        float earlier = 0;
        for (int i = 0; i < length; i++) {
            const float now = 0.2F * in[line * across + i * along] + near * last + far * earlier;
            out[line * across + i * along] = now;
            earlier = last;
            last = now;
        }
        last = 0;
        for (int i = length - 1; i >= 0; i--)
            last = out[line * across + i * along] = (out[line * across + i * along] + last) / 2;
    }
}

void smooth(float *picture, float *spare, int width, int height)
{
    smooth_lines(picture, spare, height, width, width, 1);
    smooth_lines(spare, picture, width, height, 1, width);
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int width = at_run_time(410);
    const int height = at_run_time(300);
    float *const picture = allocate(width * height, sizeof *picture);
    float *const spare = allocate(width * height, sizeof *spare);
    for (int i = 0; i < width * height; i++)
        picture[i] = (float)random_below(256);
    for (int round = 0; round < ROUNDS; round++) {
        picture[random_below(width * height)] = 255;
        smooth(picture, spare, width, height);
    }
    print_checksum(picture, width * height, sizeof *picture);
    free(picture);
    free(spare);
    return 0;
}
