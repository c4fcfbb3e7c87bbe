/* Finds where each block of a video frame came from, by the least sum of absolute differences. */
#include "kernel.h"

#include <limits.h>

enum { WIDTH = 352, HEIGHT = 288, BLOCK = 16, REACH = 7, ROUNDS = 160 };

static int difference(const uint8_t *a, const uint8_t *b, int stride)
{
    int sum = 0;
    for (int y = 0; y < BLOCK; y++, a += stride, b += stride)
        for (int x = 0; x < BLOCK; x++)
            sum += abs(a[x] - b[x]);
    return sum;
}

/* Returns the offset of the best match from `earlier`, and adds its difference to `cost`. */
int search(const uint8_t *block, const uint8_t *earlier, int stride, long *cost)
{
    int least = INT_MAX;
    int best = 0;
    for (int dy = -REACH; dy <= REACH; dy++) {
        for (int dx = -REACH; dx <= REACH; dx++) {
            const int sum = difference(block, earlier + dy * stride + dx, stride);
            if (sum < least) {
                least = sum;
                best = dy * stride + dx;
            }
        }
    }
    *cost += least;
    return best;
}

int main(int argc, char **argv)
{
    static uint8_t frames[2][WIDTH * HEIGHT];
    static int offsets[HEIGHT / BLOCK][WIDTH / BLOCK];
    random_seed(argc, argv);
    const int stride = at_run_time(WIDTH);
    long cost = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t *const now = frames[round % 2];
        const uint8_t *const earlier = frames[1 - round % 2];
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            now[i] = (uint8_t)((i % WIDTH + 3 * round) * (i / WIDTH) / 50 + random_below(8));
        for (int y = BLOCK; y < HEIGHT - BLOCK; y += BLOCK)
            for (int x = BLOCK; x < WIDTH - BLOCK; x += BLOCK)
                offsets[y / BLOCK][x / BLOCK] +=
                    search(&now[y * stride + x], &earlier[y * stride + x], stride, &cost);
    }
    print_checksum(offsets, 1, sizeof offsets);
    print_checksum(&cost, 1, sizeof cost);
    return 0;
}
