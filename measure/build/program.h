/* The sources and functions of the program being tuned, as its plain build showed them. */
#ifndef MLCC_MEASURE_BUILD_PROGRAM_H
#define MLCC_MEASURE_BUILD_PROGRAM_H

#include "extract/object.h"
#include "measure/build/builder.h"
#include "predict/decision/plan.h"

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
    bool shared;     /* as in its records */
    bool ineligible; /* likewise */
    bool fixed;      /* by a pin, or because no decision is safe for it */
};

struct program {
    const char *root, *plan_path;
    const char *compiler, *objective;
    const char *driver; /* the compiler's path */
    enum family family;
    struct strings configurations;
    struct hash plan_hash; /* of the project's plan when it was read; zero if there was none */
    struct plan pins;      /* the lines of the project's plan that are to stay */
    struct program_unit *units;
    struct program_function *functions; /* of the live units, by name */
    size_t unit_count, function_count;
    bool separate_statics; /* as in the request */
    struct hash sources;
};

/* Fails, with the cause and the cure, if mlcc could tune nothing in this build. */
bool program_read_units(const struct builder *builder, const struct trial_log *trial_log,
                        struct program *program);
/* `files` are the programs and libraries that the workloads run. */
void program_read_functions(const struct trial_log *trial_log, const struct object *files,
                            size_t file_count, struct program *program);

/* The unit with the source at an absolute path, or NULL. */
struct program_unit *program_find_unit(const struct program *program, const char *source);

/* Each of these returns a function's index, or SIZE_MAX if there is none: the first with that name,
 * the one whose first place is in that unit, and the one that a symbol is the code or a clone of.
 */
size_t program_find(const struct program *program, const char *name);
size_t program_find_in_unit(const struct program *program, const char *unit, const char *name);
size_t program_find_symbol(const struct program *program, const struct object_symbol *symbol);

/* The name of the unit that is the first place of the function with that index. */
const char *program_unit_name(const struct program *program, size_t function);

/* A hash of the plan at `path`, as this process sees it now. Zero if there is none. */
struct hash plan_file_hash(const char *path);

#endif
