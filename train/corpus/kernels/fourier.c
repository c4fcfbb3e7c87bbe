/* A fast Fourier transform of radix two, in place, on separate real and imaginary parts. */
#include "kernel.h"

#include <math.h>

enum { N = 4096, ROUNDS = 3100 };

static double cosines[N / 2], sines[N / 2];

static void swap(double *a, double *b)
{
    const double spare = *a;
    *a = *b;
    *b = spare;
}

static void reverse_bits(double *re, double *im)
{
    for (int i = 1, reversed = 0; i < N; i++) {
        int bit = N / 2;
        for (; reversed & bit; bit /= 2)
            reversed ^= bit;
        reversed |= bit;
        if (i < reversed) {
            swap(&re[i], &re[reversed]);
            swap(&im[i], &im[reversed]);
        }
    }
}

/* Scaled so that the signal keeps its energy. */
void transform(double *re, double *im)
{
    reverse_bits(re, im);
    for (int half = 1; half < N; half *= 2) {
        const int step = N / (2 * half);
        for (int start = 0; start < N; start += 2 * half) {
            for (int k = 0; k < half; k++) {
                const int low = start + k;
                const int high = low + half;
                const double turned_re = re[high] * cosines[k * step] + im[high] * sines[k * step];
                const double turned_im = im[high] * cosines[k * step] - re[high] * sines[k * step];
                re[high] = re[low] - turned_re;
                im[high] = im[low] - turned_im;
                re[low] += turned_re;
                im[low] += turned_im;
            }
        }
    }
    for (int i = 0; i < N; i++) {
        re[i] /= sqrt(N);
        im[i] /= sqrt(N);
    }
}

int main(int argc, char **argv)
{
    static double re[N];
    static double im[N];
    random_seed(argc, argv);
    for (int k = 0; k < N / 2; k++) {
        cosines[k] = cos(2 * acos(-1) * k / N);
        sines[k] = sin(2 * acos(-1) * k / N);
    }
    for (int i = 0; i < N; i++)
        re[i] = random_real();
    for (int round = 0; round < ROUNDS; round++)
        transform(re, im);
    print_checksum(re, N, sizeof *re);
    print_checksum(im, N, sizeof *im);
    return 0;
}
