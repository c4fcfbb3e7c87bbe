/* timer COUNT ROWS LIBRARY...
 * Times the functions of train/nests/examples.h in each shared library, in turn. Prints a line for
 * each function, with the logarithm to base 2 of each library's speed over the first one's. That is
 * a mean over small and large sizes. ROWS is 1 if the nests have a third loop. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef long nest_function(void *const *arrays, int rows, int lanes, int trips, int stride);

enum {
    MOST_LIBRARIES = 8,
    ARRAYS = 4,
    ARRAY_BYTES = 4 << 20,
    ROUNDS = 5,
    LEAST_ITERATIONS = 60000
};

/* One stride is a power of two, so that its rows compete for the cache's sets. */
static const struct size {
    int rows, lanes, trips, stride;
} sizes[] = {{12, 12, 12, 13},
             {22, 50, 50, 53},
             {13, 150, 170, 180},
             {9, 250, 250, 256},
             {5, 430, 400, 440}};
enum { SIZES = sizeof sizes / sizeof *sizes };

static void *arrays[ARRAYS];

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_of(nest_function *nest, const struct size *size, int has_rows)
{
    const int iterations = (has_rows ? size->rows : 1) * size->lanes * size->trips;
    const double start = now();
    for (int done = 0; done < LEAST_ITERATIONS; done += iterations)
        nest(arrays, size->rows, size->lanes, size->trips, size->stride);
    return now() - start;
}

/* Other work only ever adds time, so the fastest round counts. */
static void print_speeds(nest_function *const *nests, int count, int has_rows)
{
    double sums[MOST_LIBRARIES] = {0};
    for (const struct size *size = sizes; size < sizes + SIZES; size++) {
        double least[MOST_LIBRARIES];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < count; i++) {
                const double seconds = seconds_of(nests[i], size, has_rows);
                least[i] = round == 0 || seconds < least[i] ? seconds : least[i];
            }
        }
        for (int i = 1; i < count; i++)
            sums[i] += log2(least[0] / least[i]) / SIZES;
    }
    for (int i = 1; i < count; i++)
        printf("%.3f%c", sums[i], i + 1 < count ? ' ' : '\n');
}

int main(int argc, char **argv)
{
    const int count = argc - 3;
    if (count < 2 || count > MOST_LIBRARIES)
        return EXIT_FAILURE;
    /* Zeros are as fast as other numbers in every type, and never overflow. The arrays lie at
     * different places in their pages. */
    for (size_t i = 0; i < ARRAYS; i++) {
        volatile char *const memory = malloc(ARRAY_BYTES);
        if (!memory)
            return EXIT_FAILURE;
        for (size_t at = 0; at < ARRAY_BYTES; at++)
            memory[at] = 0;
        arrays[i] = (char *)memory + 8192 + 1216 * i;
    }
    for (long number = 0; number < strtol(argv[1], NULL, 10); number++) {
        nest_function *nests[MOST_LIBRARIES];
        char name[32];
        snprintf(name, sizeof name, "nest_%ld", number);
        for (int i = 0; i < count; i++) {
            void *const library = dlopen(argv[3 + i], RTLD_NOW);
            *(void **)&nests[i] = library ? dlsym(library, name) : NULL;
            if (!nests[i]) {
                fprintf(stderr, "%s\n", dlerror());
                return EXIT_FAILURE;
            }
        }
        print_speeds(nests, count, argv[2][0] == '1');
    }
    return EXIT_SUCCESS;
}
