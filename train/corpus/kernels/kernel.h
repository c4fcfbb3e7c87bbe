/* What the kernels share. Each is one source file that makes its data from the seed in its only
 * argument, computes for 0.2 to 0.4 s, and prints a checksum of the exact bits of its result. Every
 * round of the computation feeds the next or the result, so a compiler can drop none. */
#ifndef MLCC_TRAIN_CORPUS_KERNELS_KERNEL_H
#define MLCC_TRAIN_CORPUS_KERNELS_KERNEL_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint64_t random_state = 1;

static inline void random_seed(int argc, char **argv)
{
    if (argc > 1)
        random_state += strtoull(argv[1], NULL, 10);
}

/* From 0 to limit - 1. */
static inline int random_below(int limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int)(random_state >> 33) % limit;
}

/* From -1 to 1. */
static inline double random_real(void)
{
    return random_below(2000001) / 1e6 - 1;
}

/* Returns `value`, but hides it from the compiler, as if it had been read from a file. */
static inline int at_run_time(int value)
{
    const volatile int hidden = value;
    return hidden;
}

/* Zeroed memory. Exits if there is none. */
static inline void *allocate(int count, size_t size)
{
    void *const memory = calloc((size_t)count, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

/* Prints the FNV-1a hash of an array's bytes. */
static inline void print_checksum(const void *array, int count, size_t size)
{
    const unsigned char *const bytes = (const unsigned char *)array;
    uint64_t hash = 14695981039346656037U;
    for (size_t i = 0; i < (size_t)count * size; i++)
        hash = (hash ^ bytes[i]) * 1099511628211U;
    printf("%016" PRIx64 "\n", hash);
}

#endif
