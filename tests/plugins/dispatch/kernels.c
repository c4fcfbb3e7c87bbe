#include "kernels.h"

void axpy(float *y, const float *x, float a, int n)
{
    for (int i = 0; i < n; i++)
        y[i] += a * x[i];
}

int dot(const short *a, const short *b, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

void many(double *y, const double *x, int n, int i1, int i2, int i3, int i4, long i5, double d1,
          double d2, double d3, double d4, double d5, double d6, double d7, double d8, double d9)
{
    const long whole = i1 + 2 * i2 + 3 * i3 + 4 * i4 + 5 * i5;
    for (int i = 0; i < n; i++)
        y[i] = ((x[i] * d1 + d2) * d3 - d4) / d5 + (y[i] * d6 - d7) * d8 + d9 + (double)whole;
}

struct sums tally(const int *v, int n)
{
    int plain = 0;
    int shifted = 0;
    for (int i = 0; i < n; i++) {
        plain += v[i];
        shifted += v[i] >> 3;
    }
    return (struct sums){{plain, shifted, n, 7}};
}

long double weigh(const int *v, int n, long double weight)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += v[i] ^ v[i] >> 2;
    return weight * sum;
}

/* Its baseline uses few registers, in which GCC would let the caller keep values. */
__attribute__((noinline)) static int local(const int *v, int n)
{
    int sum = 0;
    for (int i = 0; i < n; i++)
        sum += v[i] & 0x55;
    return sum;
}

int call_local(const int *v, int n, double *kept)
{
    const double a = kept[0] / 3;
    const double b = kept[1] / 5;
    const double c = kept[2] / 7;
    const int sum = local(v, n) - local(v + 1, n - 2);
    kept[0] = a * sum + b * c;
    return sum;
}

/* Two such frames would not fit on a stack of 8 MiB. */
int big_frame(const int *v, int n)
{
    enum { COUNT = 1200000 };
    int copy[COUNT];
    for (int i = 0; i < n; i++)
        copy[i] = v[i] + (v[i] >> 1);
    return copy[v[0] % n];
}
