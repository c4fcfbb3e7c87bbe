/* The sources and functions of the program being tuned, as its plain build showed them. */
#ifndef MLCC_MEASURE_BUILD_PROGRAM_H
#define MLCC_MEASURE_BUILD_PROGRAM_H

#include "extract/object.h"
#include "predict/decision/plan.h"
#include "measure/build/builder.h"

struct program_unit {
    struct build_step step;
    const char *name;       /* as in the plan */
    struct strings options; /* the user's */
    const char *level;
    bool cplusplus;
    bool lto, profiled; /* by the user's own options */
    bool live;          /* its code is in what the workloads run */
    bool pinned;        /* the user's plan has a line for it as a whole */
};

struct place {
    size_t unit;
    const char *hash;
    bool has_code; /* in the plain build */
};

/* After LTO, two files' static functions of one name cannot be told apart, and a header's function
 * is the same wherever it is emitted. So a name has one decision, for all its places. */
struct program_function {
    const char *name;
    struct place *places; /* those with code first */
    size_t place_count;
    struct features features;
    bool shared; /* as in its records */
    bool fixed;  /* by a pin, or because no decision is safe for it */
};

struct program {
    const char *root, *plan_path;
    const char *compiler, *objective;
    const char *driver; /* the compiler's path */
    enum family family;
    struct strings configurations;
    struct plan pins; /* the lines of the project's plan that are to stay */
    struct program_unit *units;
    struct program_function *functions; /* of the live units, by name */
    size_t unit_count, function_count;
    struct hash sources;
};

/* Fails, with the cause and the cure, if mlcc could tune nothing in this build. */
bool program_read_units(const struct builder *builder, const struct trial_log *trial_log,
                        struct program *program);
/* `files` are the programs and libraries that the workloads run. */
void program_read_functions(const struct trial_log *trial_log, const struct object *files,
                            size_t file_count, struct program *program);

/* The function's index, or SIZE_MAX. */
size_t program_find(const struct program *program, const char *name);

#endif
