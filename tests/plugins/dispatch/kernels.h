/* Functions that gain from AVX2, with every way of passing arguments and results. */
#include <stddef.h>

struct sums {
    long of[4];
};

void axpy(float *y, const float *x, float a, int n);
int dot(const short *a, const short *b, int n);
void many(double *y, const double *x, int n, int i1, int i2, int i3, int i4, long i5, double d1,
          double d2, double d3, double d4, double d5, double d6, double d7, double d8, double d9);
struct sums tally(const int *v, int n);
long double weigh(const int *v, int n, long double weight);
int call_local(const int *v, int n, double *kept);
int big_frame(const int *v, int n);
