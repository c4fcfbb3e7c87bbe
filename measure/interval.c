#include "measure/interval.h"

#include "base/arena.h"

#include <math.h>

double trimmed_mean(const double *values, size_t count)
{
    double sum = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    return count < 4 ? sum / (double)count : (sum - least - most) / (double)(count - 2);
}

struct interval interval_around(double gain, double variance)
{
    const double margin = 1.96 * sqrt(variance);
    return (struct interval){exp(gain), exp(gain - margin), exp(gain + margin)};
}

/* The 97.5th percentile of Student's t. Past the table, the formula is within 0.2%. */
static double student_t(size_t freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
    return freedom - 1 < COUNT_OF(table) ? table[freedom - 1] : 1.96 + 2.4 / ((double)freedom - 1);
}

struct interval interval_estimated(double gain, double variance, size_t count)
{
    const double margin = student_t(count - 1) * sqrt(variance);
    return (struct interval){exp(gain), exp(gain - margin), exp(gain + margin)};
}

struct interval interval_of_blocks(const double *log_ratios, size_t blocks, size_t pairs_per_block)
{
    const double count = (double)blocks;
    double sum = 0;
    double squares = 0;
    for (size_t i = 0; i < blocks; i++) {
        const double block = trimmed_mean(log_ratios + i * pairs_per_block, pairs_per_block);
        sum += block;
        squares += block * block;
    }
    const double mean = sum / count;
    const double variance = fmax(0, (squares - count * mean * mean) / (count - 1));
    return interval_estimated(mean, variance / count, blocks);
}
