/* The speed measurements for one compiler, arranged by program and function, with each timed
 * function's response to the candidates. All memory is in the arena, and points into the
 * dataset. */
#ifndef MLCC_TRAIN_LEARNERS_SPEED_DATA_H
#define MLCC_TRAIN_LEARNERS_SPEED_DATA_H

#include "train/dataset.h"
#include "train/learners/response.h"

struct measured_function {
    const struct function_record *function;
    double share;              /* of its program's time */
    double size_share;         /* its share of its program's code */
    struct response *response; /* NULL with too few trials */
};

struct measured_program {
    const char *name;
    const char *group; /* the same for programs that share code, which are left out together */
    struct measured_function *measured_functions; /* sorted by unit, then name */
    size_t count;
};

struct speed_data {
    enum family family;
    enum base_level base;
    const char *compiler;
    struct candidate_set functions;    /* the candidates */
    struct measured_program *programs; /* sorted by name */
    size_t count;
    size_t timed; /* functions with a response */
};

/* Arranges the dataset's trials with one family of compilers over one level, and fits the
 * responses. If a program has several baselines, a function's trials are pooled over those in which
 * its plain code has the same size. If `cpu` is not NULL, trials on other kinds of processor count
 * for less. */
struct speed_data speed_data_gather(const struct dataset *dataset, enum family family,
                                    enum base_level base, const char *cpu);

/* Whether there is a program of this name. */
bool speed_data_has(const struct speed_data *speed_data, const char *program);
/* A copy without the programs of these groups. */
struct speed_data speed_data_without(const struct speed_data *speed_data,
                                     const struct strings *groups);

#endif
