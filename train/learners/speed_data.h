/* The programs that were measured for speed with one compiler: their functions, and what the trials
 * showed of each. */
#ifndef MLCC_TRAIN_LEARNERS_SPEED_DATA_H
#define MLCC_TRAIN_LEARNERS_SPEED_DATA_H

#include "train/dataset.h"
#include "train/learners/response.h"

struct subject {
    const struct function_record *function;
    double share;              /* of its program's time */
    double bulk;               /* its share of its program's code */
    struct response *response; /* NULL with too few trials */
};

/* The functions of one source. */
struct subject_file {
    struct subject *subjects;
    size_t count;
    double share, bulk;
    /* For each of the menu's inlining settings. The samples are 0 if it was not tried. */
    struct impact impacts[MOST_CANDIDATES];
    double samples[MOST_CANDIDATES];
};

struct member {
    const char *name;
    const char *group; /* the same for programs that share code, which are left out together */
    struct subject *subjects; /* by file */
    struct subject_file *files;
    size_t count, file_count;
};

struct cohort {
    enum family family;
    const char *compiler;
    struct menu functions, files;
    struct member *members; /* by name */
    size_t count;
    size_t timed; /* functions with a response */
};

/* A program's trials are pooled wherever a function's plain code was of one size. If `cpu` is
 * given, trials on other kinds of processor count for less. */
struct cohort cohort_gather(const struct dataset *dataset, enum family family, const char *cpu);

bool cohort_has(const struct cohort *cohort, const char *program);
/* A copy without the programs of these groups. */
struct cohort cohort_without(const struct cohort *cohort, const struct strings *groups);

#endif
