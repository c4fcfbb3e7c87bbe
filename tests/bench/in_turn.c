/* in_turn ROUNDS COMMAND...
 * Runs the shell commands in turn, and prints a line for each: the median of its speed-ups over the
 * first one in the same round, by CPU time, and its peak memory in MB. All must print the same. */
#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/process/child.h"
#include "base/process/signals.h"

#include <stdio.h>
#include <stdlib.h>

struct series {
    double *speedups;
    double seconds; /* in the latest round */
    uint64_t peak_kb;
};

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void run(const char *command, bool for_memory, struct series *series)
{
    static struct hash expected;
    const uint64_t mark = arena_mark();
    struct child child = child_shell(command);
    child.contained = true;
    child.measures_peak = for_memory;
    const bool done = child_run(&child);
    const struct hash printed = hash_bytes(child.output[0].data, child.output[0].length);
    if (hash_equal(expected, (struct hash){0}))
        expected = printed;
    if (!done || !hash_equal(printed, expected)) {
        fprintf(stderr, "in_turn: %s: %s\n", command,
                done ? "it prints something else" : error_last());
        exit(EXIT_FAILURE);
    }
    series->seconds = child.cpu_seconds;
    series->peak_kb = for_memory ? child.peak_kb : series->peak_kb;
    arena_release(mark);
}

int main(int argc, char **argv)
{
    uint64_t rounds;
    if (argc < 4 || !string_to_number(argv[1], &rounds) || rounds == 0) {
        fputs("usage: in_turn ROUNDS COMMAND...\n", stderr);
        return 2;
    }
    signals_take();
    const size_t count = (size_t)argc - 2;
    struct series *const all = arena_alloc(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        all[i].speedups = arena_alloc(rounds, sizeof(double));
        run(argv[2 + i], true, &all[i]);
    }
    for (uint64_t round = 0; round < rounds; round++) {
        for (size_t turn = 0; turn < count; turn++)
            run(argv[2 + (turn + round) % count], false, &all[(turn + round) % count]);
        for (size_t i = 0; i < count; i++)
            all[i].speedups[round] = all[0].seconds / all[i].seconds;
    }
    for (size_t i = 0; i < count; i++) {
        qsort(all[i].speedups, rounds, sizeof(double), ascending);
        printf("%.3f %.0f\n", all[i].speedups[rounds / 2], (double)all[i].peak_kb / 1024);
    }
    return 0;
}
