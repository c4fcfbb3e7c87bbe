/* Repeated products of a vector and a sparse matrix, which is stored as compressed rows. */
#include "kernel.h"

enum { MOST_IN_ROW = 24, ROUNDS = 1600 };

struct sparse {
    int rows;
    int *starts; /* of each row in the two arrays below, and the end of the last */
    int *columns;
    double *values;
};

void multiply(const struct sparse *a, const double *x, double *y)
{
    for (int row = 0; row < a->rows; row++) {
        double sum = 0;
        for (int k = a->starts[row]; k < a->starts[row + 1]; k++)
            sum += a->values[k] * x[a->columns[k]];
        y[row] = sum;
    }
}

static struct sparse random_matrix(int rows)
{
    struct sparse a = {.rows = rows};
    a.starts = allocate(rows + 1, sizeof *a.starts);
    a.columns = allocate(rows * MOST_IN_ROW, sizeof *a.columns);
    a.values = allocate(rows * MOST_IN_ROW, sizeof *a.values);
    for (int row = 0; row < rows; row++) {
        const int count = 1 + random_below(MOST_IN_ROW);
        a.starts[row + 1] = a.starts[row] + count;
        for (int k = a.starts[row]; k < a.starts[row + 1]; k++) {
            a.columns[k] = (row + random_below(900)) % rows;
            a.values[k] = (1 + 0.5 * random_real()) / count;
        }
    }
    return a;
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const struct sparse a = random_matrix(at_run_time(9000));
    double *const x = allocate(a.rows, sizeof *x);
    double *const y = allocate(a.rows, sizeof *y);
    for (int i = 0; i < a.rows; i++)
        x[i] = 2 + random_real();
    for (int round = 0; round < ROUNDS; round++) {
        multiply(&a, x, y);
        for (int i = 0; i < a.rows; i++)
            x[i] = 0.15 * x[i] + 0.85 * y[i];
    }
    print_checksum(x, a.rows, sizeof *x);
    free(a.starts);
    free(a.columns);
    free(a.values);
    free(x);
    free(y);
    return 0;
}
