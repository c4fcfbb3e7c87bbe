/* Turns the columns of a table into standard scores, one column after another. */
#include "kernel.h"

#include <math.h>

enum { ROUNDS = 500 };

void standardise(size_t rows, size_t columns, float *table, float *means, float *spreads)
{
    for (size_t j = 0; j < columns; j++) {
        means[j] = 0;
        for (size_t i = 0; i < rows; i++)
            means[j] += table[i * columns + j];
        means[j] /= (float)rows;
    }
    for (size_t j = 0; j < columns; j++) {
        float squares = 0;
        for (size_t i = 0; i < rows; i++)
            squares += (table[i * columns + j] - means[j]) * (table[i * columns + j] - means[j]);
        spreads[j] = squares > 1e-6F ? sqrtf(squares / (float)rows) : 1;
    }
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            table[i * columns + j] = (table[i * columns + j] - means[j]) / spreads[j];
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int rows = at_run_time(600);
    const int columns = at_run_time(300);
    float *const table = allocate(rows * columns, sizeof *table);
    float *const means = allocate(columns, sizeof *means);
    float *const spreads = allocate(columns, sizeof *spreads);
    for (int i = 0; i < rows * columns; i++)
        table[i] = (float)random_real();
    for (int round = 0; round < ROUNDS; round++) {
        table[random_below(rows * columns)] += 5;
        standardise((size_t)rows, (size_t)columns, table, means, spreads);
    }
    print_checksum(table, rows * columns, sizeof *table);
    free(table);
    free(means);
    free(spreads);
    return 0;
}
