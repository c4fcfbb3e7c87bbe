/* Evaluates a polynomial at many points, by Horner's rule. */
#include "kernel.h"

enum { POINTS = 5000, DEGREE = 30, ROUNDS = 1500 };

void evaluate(const double *coefficients, int degree, const double *x, double *y, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double value = coefficients[degree];
        for (int k = degree - 1; k >= 0; k--)
            value = value * x[i] + coefficients[k];
        y[i] = value;
    }
}

int main(int argc, char **argv)
{
    static double x[POINTS];
    static double y[POINTS];
    double coefficients[DEGREE + 1];
    random_seed(argc, argv);
    for (int i = 0; i < POINTS; i++)
        x[i] = random_real();
    for (int round = 0; round < ROUNDS; round++) {
        for (int k = 0; k <= DEGREE; k++)
            coefficients[k] = random_real() + y[k] / 100;
        evaluate(coefficients, at_run_time(DEGREE), x, y, POINTS);
    }
    print_checksum(y, POINTS, sizeof *y);
    return 0;
}
