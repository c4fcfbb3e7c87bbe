/* Calls the kernels before any constructor, from several threads and with many lengths, and prints
 * the bits of their results. */
#include "kernels.h"

#include <pthread.h>
#include <stdio.h>

enum { COUNT = 300, THREADS = 4 };

static unsigned mix(unsigned hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash * 31 + ((const unsigned char *)data)[i];
    return hash;
}

static void *run_all(void *result)
{
    float floats[2 * COUNT];
    double doubles[2 * COUNT];
    short shorts[COUNT];
    int ints[COUNT];
    for (int i = 0; i < COUNT; i++) {
        doubles[i] = doubles[COUNT + i] = floats[i] = floats[COUNT + i] = 1.0F / (float)(i + 3);
        ints[i] = shorts[i] = (short)(i * 37 % 1001 + 1);
    }
    unsigned hash = 0;
    for (int n = 2; n < COUNT; n += 1 + n / 8) {
        many(doubles, doubles + COUNT, n, 1, 2, 3, 4, 5, .1, .2, .3, .4, .5, .6, .7, .8, .9);
        axpy(floats + 1, floats + COUNT, 0.3F, n);
        axpy(floats + 5, floats, -0.1F, n); /* overlapping */
        const struct sums sums = tally(ints, n);
        hash = mix(hash, &sums, sizeof sums) + (unsigned)dot(shorts, shorts + 1, n) +
               (unsigned)weigh(ints, n, 0.7L) + (unsigned)call_local(ints, n, doubles);
    }
    *(unsigned *)result = mix(mix(hash, floats, sizeof floats), doubles, sizeof doubles);
    return NULL;
}

static unsigned early;

static void run_early(void)
{
    run_all(&early);
}

__attribute__((used, section(".preinit_array"))) static void (*const first)(void) = run_early;

int main(void)
{
    pthread_t threads[THREADS];
    unsigned results[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, run_all, &results[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("%x ", results[i]);
    }
    static const int values[40] = {3, 1, 4, 1, 5};
    printf("%x %d\n", early, big_frame(values, 40));
}
