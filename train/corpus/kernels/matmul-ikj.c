/* C = alpha A B + beta C on rectangular matrices of floats, a row at a time. */
#include "kernel.h"

enum { ROUNDS = 30 };

void scaled_product(int rows, int columns, int inner, float alpha, const float *a, const float *b,
                    float beta, float *c)
{
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++)
            c[i * columns + j] *= beta;
        for (int k = 0; k < inner; k++)
            for (int j = 0; j < columns; j++)
                c[i * columns + j] += alpha * a[i * inner + k] * b[k * columns + j];
    }
}

static float *random_matrix(int rows, int columns)
{
    float *const matrix = allocate(rows * columns, sizeof *matrix);
    for (int i = 0; i < rows * columns; i++)
        matrix[i] = (float)random_real();
    return matrix;
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int rows = at_run_time(190);
    const int columns = at_run_time(270);
    const int inner = at_run_time(230);
    float *const a = random_matrix(rows, inner);
    float *const b = random_matrix(inner, columns);
    float *const c = random_matrix(rows, columns);
    for (int round = 0; round < ROUNDS; round++)
        scaled_product(rows, columns, inner, (float)random_real(), a, b, 0.9F, c);
    print_checksum(c, rows * columns, sizeof *c);
    free(a);
    free(b);
    free(c);
    return 0;
}
