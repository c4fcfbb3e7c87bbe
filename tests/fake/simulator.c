/* simulator ROUNDS THREADS: reports what its parent, the program in tests/project, would cost. Each
 * of that program's two loops takes a quarter of the time once it is vectorised. */
#include "base/arena.h"
#include "base/files/file.h"
#include "extract/elf/object.h"
#include "tests/fake/simulation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct {
    const char *name; /* a pattern, which also fits the function's name in C++ */
    double seconds_per_round;
} loops[] = {{"blend*", 5e-6}, {"total*", 3.5e-6}};
static const double vectorised_factor = 0.25, benchmark_seconds = 0.1;

struct binary {
    const char *path;
    struct object object;
};

struct process {
    struct binary *binaries; /* without those of the system */
    size_t count;
    bool is_static, has_mimalloc;
};

static struct process read_parent(void)
{
    struct process process = {.is_static = true};
    FILE *const maps = fopen(string_format("/proc/%d/maps", getppid()), "r");
    for (char line[2 * PATH_MAX]; maps && fgets(line, sizeof line, maps);) {
        char *const path = strchr(line, '/');
        if (!path || !strstr(line, " r-xp "))
            continue;
        if (string_matches(path, "/usr/* /lib*")) {
            process.is_static = false;
            process.has_mimalloc |= strstr(path, "libmimalloc") != NULL;
            continue;
        }
        struct binary *const binary = ARENA_PUSH(process.binaries, process.count);
        binary->path = string_trim(string_copy(path));
        object_read_path(binary->path, true, &binary->object);
    }
    if (maps)
        fclose(maps);
    return process;
}

/* Finds the largest function whose name fits, and returns whether there is one. */
static bool locate(const struct process *process, const char *pattern, struct simulated_cost *cost,
                   bool *vectorised)
{
    uint64_t largest = 0;
    for (const struct binary *it = process->binaries; it < process->binaries + process->count;
         it++) {
        for (size_t i = 0; i < it->object.count; i++) {
            const struct object_symbol *const symbol = &it->object.symbols[i];
            if (!string_matches(symbol->origin, pattern) || symbol->size <= largest)
                continue;
            largest = symbol->size;
            snprintf(cost->file, sizeof cost->file, "%s", it->path);
            cost->offset = symbol->offset;
            *vectorised = symbol->features.of[ELF_VECTOR] > 0;
        }
    }
    return largest > 0;
}

int main(int argc, char **argv)
{
    const char *const descriptor = getenv(SIMULATOR_FD_VARIABLE);
    if (argc != 3 || !descriptor)
        return EXIT_FAILURE;
    const double rounds = strtod(argv[1], NULL);
    const long threads = strtol(argv[2], NULL, 10);
    const struct process process = read_parent();
    struct simulated_cost costs[COUNT_OF(loops)];
    double total = 0;
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        struct simulated_cost cost = {.threads = threads,
                                      .has_mimalloc = process.has_mimalloc,
                                      .is_static = process.is_static};
        bool vectorised = false;
        /* With LTO, the loop may have been inlined into its caller. */
        if (!locate(&process, loops[i].name, &cost, &vectorised))
            locate(&process, "work*", &cost, &vectorised);
        cost.cpu_seconds = rounds * loops[i].seconds_per_round *
                           (vectorised ? vectorised_factor : 1) *
                           (double)(threads > 0 ? threads : 1);
        costs[i] = cost;
        total += cost.cpu_seconds;
    }
    if (getenv(SIMULATOR_BENCHMARK_VARIABLE)) {
        printf("seconds %f\n", total);
        for (size_t i = 0; i < COUNT_OF(loops); i++)
            costs[i].cpu_seconds *= benchmark_seconds / total;
    }
    return file_write_descriptor((int)strtol(descriptor, NULL, 10), costs, sizeof costs)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
