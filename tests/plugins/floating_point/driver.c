/* Calls the kernels that float_program has written, and prints the bits of every result. */
#include <math.h>
#include <stdio.h>

enum { INPUTS = 1000, OUTPUTS = 1000, LENGTH = 203 };

/* A program has only some of the kernels, so they are weak. C leaves the sign of a NaN open. */
#define KERNEL(type, number)                                                                       \
    do {                                                                                           \
        typedef type real;                                                                         \
        extern void type##_kernel##number(real *, const real *, real, int) __attribute__((weak));  \
        static type x[INPUTS], y[OUTPUTS];                                                         \
        if (!type##_kernel##number)                                                                \
            break;                                                                                 \
        for (int i = 0; i < INPUTS; i++)                                                           \
            x[i] = y[i] = (type)(i % 16 == 5 ? 1.75 : (i * 7919 % 1009 + 1) / 337.0);              \
        type##_kernel##number(y, x, (type)0.7310585786300049, LENGTH);                             \
        for (int i = 0; i < OUTPUTS; i++)                                                          \
            if (y[i] != x[i])                                                                      \
                printf(#type "_kernel" #number " %d %a\n", i, isnan(y[i]) ? NAN : (double)y[i]);   \
    } while (0)

int main(void)
{
    KERNEL(float, 1);
    KERNEL(float, 2);
    KERNEL(float, 3);
    KERNEL(float, 4);
    KERNEL(double, 1);
    KERNEL(double, 2);
    KERNEL(double, 3);
    KERNEL(double, 4);
    return 0;
}
