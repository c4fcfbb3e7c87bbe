/* Sobel's gradient of a picture of 12-bit samples, counted wherever it passes a threshold. */
#include "kernel.h"

#include <math.h>

enum { WIDTH = 500, HEIGHT = 375, ROUNDS = 100 };

static short picture[HEIGHT][WIDTH];
static unsigned short votes[HEIGHT][WIDTH];

static void vote_for_edges(int threshold)
{
    static const int across[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};
    for (int y = 1; y < HEIGHT - 1; y++) {
        for (int x = 1; x < WIDTH - 1; x++) {
            int gx = 0;
            int gy = 0;
            for (int i = 0; i < 3; i++) {
                for (int j = 0; j < 3; j++) {
                    gx += across[i][j] * picture[y + i - 1][x + j - 1];
                    gy += across[j][i] * picture[y + i - 1][x + j - 1];
                }
            }
            if (abs(gx) + abs(gy) > threshold)
                votes[y][x]++;
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            picture[y][x] = (short)(2000 + 1800 * sin(0.0004 * x * y) + random_below(60));
    for (int round = 0; round < ROUNDS; round++)
        vote_for_edges(random_below(3000));
    print_checksum(votes, HEIGHT, sizeof *votes);
    return 0;
}
