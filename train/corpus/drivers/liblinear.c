#include "input.h"

#include <linear.h>
#include <math.h>

enum { FEATURES = 100 };

/* Debian's tarball lacks the four BLAS routines that the library calls. */
double ddot_(int *n, double *x, int *x_step, double *y, int *y_step)
{
    double sum = 0;
    for (int i = 0; i < *n; i++)
        sum += x[i * *x_step] * y[i * *y_step];
    return sum;
}

double dnrm2_(int *n, double *x, int *step)
{
    return sqrt(ddot_(n, x, step, x, step));
}

int daxpy_(int *n, double *factor, double *x, int *x_step, double *y, int *y_step)
{
    for (int i = 0; i < *n; i++)
        y[i * *y_step] += *factor * x[i * *x_step];
    return 0;
}

int dscal_(int *n, double *factor, double *x, int *step)
{
    for (int i = 0; i < *n; i++)
        x[i * *step] *= *factor;
    return 0;
}

static void say_nothing(const char *message)
{
    (void)message;
}

int main(void)
{
    size_t length;
    const float *numbers = (float *)read_input(&length);
    struct problem problem = {.l = length / sizeof *numbers / FEATURES, .n = FEATURES, .bias = -1};
    problem.x = calloc(problem.l, sizeof *problem.x);
    problem.y = calloc(problem.l, sizeof *problem.y);
    for (int i = 0; i < problem.l; i++, numbers += FEATURES) {
        struct feature_node *node = problem.x[i] = calloc(FEATURES + 1, sizeof *node);
        double score = 0;
        for (int j = 0; j < FEATURES; j++) {
            score += numbers[j] * (j % 7 - 3);
            if (fabsf(numbers[j]) > 0.5F)
                *node++ = (struct feature_node){j + 1, numbers[j]};
        }
        node->index = -1;
        problem.y[i] = score > 0;
    }
    set_print_string_function(say_nothing);
    for (int solver = L2R_LR; solver <= L2R_LR_DUAL; solver++) {
        const struct parameter parameter = {.solver_type = solver, .eps = 0.001, .C = 0.1};
        const struct model *const model = train(&problem, &parameter);
        for (int j = 0; j < FEATURES; j++)
            printf("%a\n", model->w[j]);
    }
    return 0;
}
