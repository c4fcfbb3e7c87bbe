/* Runs each nest as the plain compiler and as mlcc built it, on many sizes and placements of its
 * arrays, and compares all the memory. Prints the nests that differ, and fails if there are any. A
 * stray access ends it with a signal. */
#include "nests.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

extern const struct nest plain_nests[], decided_nests[], traced_nests[];

enum { ARRAYS = 4, ROWS = 160, TRIALS = 48, PAGE = 4096, REGION = 1 << 22, POOL = 2 * REGION };

/* Each array has a region between two unmapped pages. */
static char *regions[ARRAYS];

/* The bytes that a nest touches in each region, from the array's start. */
static struct extent {
    ptrdiff_t low, high;
} extents[ARRAYS];

struct trial {
    const struct nest *nest;
    int n, m, s;
    uint64_t seed;
    bool has_special_numbers;
    char *arrays[ARRAYS];
};

static uint64_t mix(uint64_t value)
{
    value = (value ^ value >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ value >> 27) * UINT64_C(0x94d049bb133111eb);
    return value ^ value >> 31;
}

static uint64_t state = 1;

static int below(int limit)
{
    return (int)(mix(state++) % (unsigned)limit);
}

/* A trial that reaches too far for the regions is left out. */
static bool is_too_large;

void *touch(const void *address, size_t bytes)
{
    static uint64_t elsewhere;
    for (int i = 0; i < ARRAYS; i++) {
        const ptrdiff_t offset = (intptr_t)address - (intptr_t)(regions[i] + REGION / 2);
        if (offset < -REGION / 4 || offset >= REGION / 4)
            continue;
        const bool is_first = extents[i].low == extents[i].high;
        if (is_first || offset < extents[i].low)
            extents[i].low = offset;
        if (is_first || offset + (ptrdiff_t)bytes > extents[i].high)
            extents[i].high = offset + (ptrdiff_t)bytes;
        return (void *)address;
    }
    is_too_large = true;
    return &elsewhere;
}

/* Random elements of each kind, from which the arrays are filled. */
static uint64_t integers[POOL / sizeof(uint64_t)];
static float floats[2][POOL / sizeof(float)];
static double doubles[2][POOL / sizeof(double)];

static void fill_pools(void)
{
    static const double special[] = {0.0, -0.0, -0.0, INFINITY, NAN, 1e-30};
    for (size_t i = 0; i < POOL / sizeof(float); i++) {
        const double number = below(1 << 24) / 8e6 - 1;
        floats[0][i] = (float)(doubles[0][i / 2] = number);
        floats[1][i] = (float)(doubles[1][i / 2] = below(23) ? number : special[below(6)]);
        integers[i / 2] = mix(state++);
    }
}

static void fill_extents(const struct trial *trial)
{
    const void *const numbers = trial->nest->bytes == sizeof(float)
                                    ? (const void *)floats[trial->has_special_numbers]
                                    : doubles[trial->has_special_numbers];
    const char *const pool = trial->nest->is_float ? numbers : integers;
    for (int i = 0; i < ARRAYS; i++)
        memcpy(trial->arrays[i] + extents[i].low,
               pool + REGION / 2 + mix(trial->seed + (unsigned)i) % (REGION / 8) * 8 +
                   extents[i].low,
               (size_t)(extents[i].high - extents[i].low));
}

/* The sign and payload of a NaN may differ. */
static uint64_t element_at(const struct trial *trial, const char *place)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } it = {0};
    memcpy(&it, place, trial->nest->bytes);
    return trial->nest->is_float &&
                   (trial->nest->bytes == sizeof(float) ? isnan(it.narrow) : isnan(it.wide))
               ? 1
               : it.bits;
}

static long run(const struct trial *trial, const struct nest *nest)
{
    char *rows[ROWS];
    for (int i = 0; i < ROWS; i++)
        rows[i] = trial->arrays[2] + (size_t)((i ^ 1) * trial->s) * nest->bytes;
    const struct shape shape = {trial->n, trial->m, 2, trial->arrays[1]};
    return nest->run((void *const *)trial->arrays, rows, trial->n, trial->m, trial->s, &shape);
}

static bool has_same_outcome(const struct trial *trial, const struct nest *decided)
{
    static char expected[ARRAYS][REGION];
    fill_extents(trial);
    const long result = run(trial, trial->nest);
    for (int i = 0; i < ARRAYS; i++)
        memcpy(expected[i], trial->arrays[i] + extents[i].low,
               (size_t)(extents[i].high - extents[i].low));
    fill_extents(trial);
    bool is_same = run(trial, decided) == result;
    for (int i = 0; i < ARRAYS; i++) {
        const char *const got = trial->arrays[i] + extents[i].low;
        const size_t bytes = (size_t)(extents[i].high - extents[i].low);
        if (memcmp(expected[i], got, bytes) == 0)
            continue;
        for (size_t at = 0; at < bytes; at += decided->bytes)
            is_same &= element_at(trial, expected[i] + at) == element_at(trial, got + at);
    }
    return is_same;
}

/* What a nest touches can depend on its data, so it is traced until that has been filled in. */
static void trace(struct trial *trial, const struct nest *traced)
{
    for (int i = 0; i < ARRAYS; i++)
        trial->arrays[i] = regions[i] + REGION / 2;
    memset(extents, 0, sizeof extents);
    struct extent before[ARRAYS];
    do {
        memcpy(before, extents, sizeof before);
        fill_extents(trial);
        run(trial, traced);
    } while (memcmp(before, extents, sizeof before) != 0);
}

static void place_at_unmapped_pages(struct trial *trial)
{
    for (int i = 0; i < ARRAYS; i++)
        trial->arrays[i] =
            below(3) ? regions[i] + REGION - extents[i].high : regions[i] - extents[i].low;
}

/* Two arrays start close to each other, or one begins about where the other ends. With other data a
 * nest may touch more, so the extents must cover all that its indexes can reach. */
static void make_overlap(struct trial *trial)
{
    const int moved = below(4) ? 2 + below(2) : below(ARRAYS);
    const int other = (moved + 1 + below(ARRAYS - 1)) % ARRAYS;
    const ptrdiff_t step = (ptrdiff_t)trial->nest->bytes;
    const ptrdiff_t starts[] = {0,
                                0,
                                trial->s * step * (below(5) - 2),
                                extents[other].high - extents[moved].low,
                                extents[other].low - extents[moved].high,
                                below(1 + trial->n * trial->s) * step};
    const ptrdiff_t start = starts[below(sizeof starts / sizeof *starts)];
    trial->arrays[moved] = trial->arrays[other] + start + (below(2) ? below(9) - 4 : 0) * step;
    for (int i = 0; i < ARRAYS; i++) {
        const ptrdiff_t reach =
            (trial->n + trial->m + 50) * (trial->s + 2) + trial->n * trial->n / 2 + 1000;
        extents[i] = (struct extent){-600 * step, extents[i].high > reach * step ? extents[i].high
                                                                                 : reach * step};
    }
}

static bool agrees(size_t index)
{
    static const int sizes[] = {0,  1,  2,  3,  4,  5,  7,  8,  9,  15,  16,
                                17, 31, 32, 33, 40, 47, 64, 65, 70, 100, 130};
    enum { SIZES = sizeof sizes / sizeof *sizes };
    for (int i = 0; i < TRIALS; i++) {
        struct trial trial = {
            .nest = &plain_nests[index], .n = sizes[below(SIZES - 2)], .seed = state};
        trial.m = below(3) ? sizes[SIZES - 1 - below(8)] : sizes[below(SIZES)];
        trial.s = below(4) ? (trial.n > trial.m ? trial.n : trial.m) + below(8) : below(40);
        trial.has_special_numbers = below(4) == 0;
        is_too_large = false;
        trace(&trial, &traced_nests[index]);
        if (is_too_large)
            continue;
        if (i % 2)
            make_overlap(&trial);
        else
            place_at_unmapped_pages(&trial);
        if (!has_same_outcome(&trial, &decided_nests[index])) {
            printf("nest %zu differs for n = %d, m = %d, s = %d%s\n", index, trial.n, trial.m,
                   trial.s, i % 2 ? ", with an overlap" : "");
            return false;
        }
    }
    return true;
}

int main(void)
{
    for (int i = 0; i < ARRAYS; i++) {
        char *const mapped =
            mmap(NULL, REGION + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapped == MAP_FAILED ||
            mprotect(regions[i] = mapped + PAGE, REGION, PROT_READ | PROT_WRITE) != 0)
            return EXIT_FAILURE;
    }
    fill_pools();
    bool all = true;
    for (size_t i = 0; plain_nests[i].run; i++)
        all &= agrees(i);
    return all ? EXIT_SUCCESS : EXIT_FAILURE;
}
