/* A table of summed areas, made of running sums, and the sums of boxes that it gives. */
#include "kernel.h"

enum { BOX = 9, ROUNDS = 1000 };

/* The table has one more row and column than the values. Its sums may wrap around. */
static void sum_areas(int side, uint32_t values[side][side], uint32_t table[side + 1][side + 1])
{
    for (int y = 0; y < side; y++) {
        uint32_t running = 0;
        for (int x = 0; x < side; x++) {
            running += values[y][x];
            table[y + 1][x + 1] = table[y][x + 1] + running;
        }
    }
}

static void sum_boxes(int side, uint32_t table[side + 1][side + 1], uint32_t values[side][side])
{
    for (int y = 0; y + BOX <= side; y++)
        for (int x = 0; x + BOX <= side; x++)
            values[y][x] =
                table[y + BOX][x + BOX] - table[y][x + BOX] - table[y + BOX][x] + table[y][x];
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int side = at_run_time(390);
    uint32_t(*const values)[side] = allocate(side, sizeof *values);
    uint32_t(*const table)[side + 1] = allocate(side + 1, sizeof *table);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            values[y][x] = (uint32_t)random_below(256);
    for (int round = 0; round < ROUNDS; round++) {
        sum_areas(side, values, table);
        sum_boxes(side, table, values);
    }
    print_checksum(values, side, sizeof *values);
    free(values);
    free(table);
    return 0;
}
