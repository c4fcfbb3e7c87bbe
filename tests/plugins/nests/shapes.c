/* Loop nests as people write them. Each function whose name starts with "jammed" should be, and no
 * other. The program prints a checksum of all their results. */
#include <math.h>
#include <stdio.h>

#define SEPARATE __attribute__((noinline))

enum { N = 67 };

SEPARATE void jammed_sum_in_memory(int n, const double *a, const double *b, double *c)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < n; k++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

SEPARATE void jammed_rows(int n, double **a, double **c)
{
    for (int j = 0; j < n; j++) {
        c[0][j] = 0;
        for (int k = 0; k < n; k++)
            c[0][j] += a[1][k] * a[k][j];
    }
}

SEPARATE void jammed_triangle(int n, const double *a, double *x)
{
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < i; k++)
            x[i] -= a[i * n + k] * x[k];
        x[i] /= 9 + a[i * n + i];
    }
}

SEPARATE int jammed_search(int n, const double *target, const double *book)
{
    double least = 1e9;
    int best = 0;
    for (int entry = 0; entry < n; entry++) {
        double error = 0;
        for (const double *at = target; at < target + n; at++, book++)
            error += (*at - *book) * (*at - *book);
        if (error < least) {
            least = error;
            best = entry;
        }
    }
    return best;
}

static double dot(unsigned n, const double *a, const double *b)
{
    double sum = 0;
    while (n--)
        sum += *a++ * *b++;
    return sum;
}

SEPARATE void jammed_clamp_after_inlining(unsigned n, const double *taps, const double *in,
                                          double *out)
{
    for (unsigned i = 0; i < n; i++) {
        const double sum = dot(n, taps, in + i);
        out[i] = sum > 1 ? 1 : tanh(sum);
    }
}

SEPARATE double jammed_stencil(int n, double *u)
{
    double largest = 0;
    for (int y = 1; y < n - 1; y++) {
        for (int x = 1; x < n - 1; x++) {
            const double mean =
                (u[y * n + x - 1] + u[y * n + x + 1] + u[y * n + x - n] + u[y * n + x + n]) / 4;
            u[y * n + x] = mean;
            if (mean > largest)
                largest = mean;
        }
    }
    return largest;
}

/* Its stores may change its bounds, and do so in one of the calls. */
SEPARATE void jammed_with_bounds_in_memory(const int *bounds, const double *a, int *out)
{
    for (int i = 0; i < bounds[0]; i++) {
        double sum = 0;
        for (int k = 0; k < bounds[1]; k++)
            sum += a[i + k] * a[k];
        out[i] = 40 + (int)fabs(sum) % 20;
    }
}

SEPARATE double one_sum(int n, const double *a)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            sum += a[i * n + k] * a[k];
    return sum;
}

SEPARATE void volatile_input(int n, const volatile double *a, double *out)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            out[i] += a[i + k];
}

SEPARATE void early_exit(int n, const double *a, double *out)
{
    for (int i = 0; i < n && (i == 0 || out[i - 1] < 3); i++)
        out[i] = dot((unsigned)n, a, a + i);
}

SEPARATE void function_of_counter(int n, const double *a, double *out)
{
    for (int i = 0; i < n; i++)
        out[i] = dot((unsigned)n, a, a + i) * cbrt(i + 20.0);
}

int main(int argc, char **argv)
{
    static double a[2 * N * N];
    static double out[N * N];
    double *rows[N];
    int numbers[2 * N] = {[20] = 60, [21] = 50};
    const int n = N + 1 - argc;
    for (int i = 0; i < 2 * N * N; i++)
        a[i] = (i * 7919 + !*argv[0]) % 1000 / 999.0 - 0.5;
    for (int i = 0; i < N; i++)
        rows[i] = a + i * N;
    jammed_sum_in_memory(n, a, a + N, out);
    jammed_sum_in_memory(n / 4, a, a + N, a + 5);
    jammed_rows(n, rows, rows + N / 2);
    jammed_rows(n - 1, rows, rows + N - 1);
    jammed_triangle(n, a + N * N, out);
    jammed_clamp_after_inlining((unsigned)n, a, out, out + 2 * N);
    jammed_clamp_after_inlining((unsigned)n, a, out, out + 9);
    jammed_with_bounds_in_memory(numbers + 20, a + N * N, numbers + N);
    jammed_with_bounds_in_memory(numbers + 20, a + N * N, numbers + 11);
    volatile_input(n, a, out + 3 * N);
    early_exit(n, a, out + 4 * N);
    function_of_counter(n, a, out + 5 * N);
    printf("%d %a %a\n", jammed_search(n, a, out), jammed_stencil(n, out), one_sum(n, a));
    for (int i = 0; i < N * N; i++)
        printf("%a %a %d\n", a[i], out[i], numbers[i % (2 * N)]);
    return 0;
}
