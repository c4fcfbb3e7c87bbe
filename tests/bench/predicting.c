/* predicting MODEL MEASUREMENTS: the milliseconds to load the model and decide for 1,000 functions
 * and their file, each time in a new process. First for functions from all over the corpus, then
 * for only such as have loops. */
#include "base/arena.h"
#include "base/clock.h"
#include "predict/model/model.h"
#include "predict/model/scores.h"
#include "train/dataset.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FUNCTIONS = 1000, RUNS = 41 };

static void choose(const struct dataset *dataset, bool looping, struct features *chosen)
{
    const struct dataset part = dataset_for_speed(dataset, FAMILY_GCC, BASE_O2);
    size_t seen = 0;
    for (const struct record *it = part.records; it < part.records + part.count; it++) {
        for (size_t i = 0; it->kind == RECORD_BASELINE && i < it->baseline.count; i++) {
            const struct features *const features = &it->baseline.functions[i].features;
            if (!features->known[GROUP_SOURCE] || (looping && !features_show_loop(features)))
                continue;
            const size_t place =
                seen < FUNCTIONS ? seen : hash_bytes(&seen, sizeof seen).low % seen;
            seen++;
            if (place < FUNCTIONS)
                chosen[place] = *features;
        }
    }
}

static double time_once(const char *path, const struct features *functions)
{
    const double start = clock_seconds();
    struct model model;
    struct hash id;
    if (!model_load(path, &model, &id))
        _exit(1);
    for (size_t i = 0; i < FUNCTIONS; i++) {
        const struct model_input function =
            model_input_make(&model.speeds[BASE_O3][FAMILY_GCC], &functions[i], 0);
        const struct prediction prediction = scores_predict(&function, 1);
        if (prediction.gain > 0)
            choices_to_string(&prediction.choices);
    }
    return 1000 * (clock_seconds() - start);
}

static int ascending(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

int main(int argc, char **argv)
{
    static struct features functions[2][FUNCTIONS];
    const uint64_t mark = arena_mark();
    struct dataset dataset = {0};
    double *const times =
        mmap(NULL, RUNS * sizeof *times, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (argc != 3 || times == MAP_FAILED || !dataset_add_folder(&dataset, argv[2]))
        return 2;
    choose(&dataset, false, functions[0]);
    choose(&dataset, true, functions[1]);
    arena_release(mark);
    malloc_trim(0);
    for (size_t kind = 0; kind < 2; kind++) {
        for (size_t run = 0; run < RUNS; run++) {
            int status = 0;
            if (fork() == 0) {
                times[run] = time_once(argv[1], functions[kind]);
                _exit(0);
            }
            if (wait(&status) < 0 || status != 0)
                return 1;
        }
        qsort(times, RUNS, sizeof *times, ascending);
        printf(kind == 0 ? "%.1f " : "%.1f\n", times[RUNS / 2]);
    }
    return 0;
}
