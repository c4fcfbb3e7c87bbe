/* latency RUNS WRAPPER COMMAND...
 * Runs COMMAND with and without WRAPPER in front, in turn, and prints the median and the 90th
 * percentile of the difference in wall time, in milliseconds. */
#include "base/arena.h"
#include "base/clock.h"
#include "base/text.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static double time_run(char **argv)
{
    const double start = clock_seconds();
    pid_t pid;
    int status;
    if (posix_spawn(&pid, argv[0], NULL, NULL, argv, environ) != 0 ||
        waitpid(pid, &status, 0) < 0 || status != 0) {
        fprintf(stderr, "latency: %s failed\n", argv[0]);
        exit(1);
    }
    return 1000 * (clock_seconds() - start);
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

int main(int argc, char **argv)
{
    uint64_t runs;
    if (argc < 4 || !string_to_number(argv[1], &runs) || runs == 0) {
        fputs("usage: latency RUNS WRAPPER COMMAND...\n", stderr);
        return 2;
    }
    double *const extra = arena_alloc(runs, sizeof *extra);
    for (uint64_t i = 0; i < runs; i++) {
        extra[i] = time_run(argv + 2);
        extra[i] -= time_run(argv + 3);
    }
    qsort(extra, runs, sizeof *extra, ascending);
    printf("%.2f %.2f\n", extra[runs / 2], extra[runs * 9 / 10]);
    return 0;
}
