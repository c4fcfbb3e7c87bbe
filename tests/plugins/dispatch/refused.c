/* Only `gains`, `pixels` and `main` get an AVX2 version. Most of the others have the same loop. */
#include <stdarg.h>

#define LOOP                                                                                       \
    for (int i = 0; i < n; i++)                                                                    \
    (y[i] += (x[i] >> 1) + (x[i] ^ n))

typedef float wide __attribute__((vector_size(32)));
struct holds_wide {
    wide member;
};
struct over_aligned {
    _Alignas(32) int of[256];
};

void take_wide(struct holds_wide);
void take_pointer(const void *);
int step(int);
double sin(double);

void gains(int *y, const int *x, int n)
{
    LOOP;
}

/* SSE2 cannot vectorise this one. */
void pixels(unsigned char *restrict grey, const unsigned char *rgb, int n)
{
    for (long i = 0; i < n; i++)
        grey[i] = (unsigned char)((rgb[3 * i] + 2 * rgb[3 * i + 1] + rgb[3 * i + 2]) >> 2);
}

int inputs[1000], outputs[1000];

int main(int n, char **arguments)
{
    int *const y = outputs;
    const int *const x = inputs;
    for (int round = 0; round < 100; round++)
        LOOP;
    return !arguments;
}

/* What could not be kept. */

int variadic(int *y, const int *x, int n, ...)
{
    va_list rest;
    va_start(rest, n);
    LOOP;
    n = va_arg(rest, int);
    va_end(rest);
    return n;
}

void *return_address(int *y, const int *x, int n)
{
    LOOP;
    return __builtin_return_address(0);
}

void *frame_address(int *y, const int *x, int n)
{
    LOOP;
    return __builtin_frame_address(0);
}

void label_address(int *y, const int *x, int n)
{
    take_pointer(&&start);
start:
    LOOP;
}

void wide_argument(int *y, const int *x, int n, wide *to, wide from)
{
    LOOP;
    *to = from;
}

int wide_callee(int *y, const int *x, int n, const struct holds_wide *from)
{
    LOOP;
    take_wide(*from);
    return n;
}

void relies_on_alignment(struct over_aligned *to, const int *restrict x)
{
    for (int i = 0; i < 256; i++)
        to->of[i] += x[i] >> 1;
    to->of[0] = 0;
}

__attribute__((ms_abi)) void other_convention(int *y, const int *x, int n)
{
    LOOP;
}

__attribute__((section("elsewhere"))) void own_section(int *y, const int *x, int n)
{
    LOOP;
}

double folds_sine(int *y, const int *x, int n)
{
    LOOP;
    return sin(n);
}

/* What would not pay. */

float sums_in_order(const float *a, const float *b, int n)
{
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

void too_short(int *restrict y, const int *restrict x, int n)
{
    n &= 7;
    LOOP;
}

void fills(int *y, int n)
{
    for (int i = 0; i < n; i++)
        y[i] = 3 * i;
}

void not_vectorised(int *y, int n)
{
    for (int i = 1; i < n; i++)
        y[i] += y[i - 1] >> 1;
}

int works_elsewhere(int *y, const int *x, int n)
{
    LOOP;
    int state = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            state = step(state + y[j]);
    return state + 1;
}
