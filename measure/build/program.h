/* The sources and functions of the program being measured, as its plain build showed them. */
#ifndef MLCC_MEASURE_BUILD_PROGRAM_H
#define MLCC_MEASURE_BUILD_PROGRAM_H

#include "extract/elf/object.h"
#include "measure/build/builder.h"
#include "predict/plan/plan.h"

struct program_unit {
    struct build_step step;
    const char *name;       /* as in the plan */
    struct strings options; /* the user's */
    struct strings defined; /* the keys of its functions' names, as in predict/plan/name_filter.h */
    const char *level;      /* what follows -O */
    bool cplusplus;
    bool lto, profiled; /* the user's own options ask for LTO, or use a PGO profile */
    bool live;          /* its code is in what the workloads run */
    bool pinned;        /* the user's plan has a line for it as a whole */
};

/* One unit's definition of a function. */
struct place {
    size_t unit;
    const char *hash;   /* of its tokens */
    const char *sketch; /* or NULL; as in a plan */
    bool has_code;      /* in the plain build */
};

/* After LTO, two files' static functions of one name cannot be told apart, and a header's function
 * is the same wherever it is emitted. So unless the request separates them, all definitions of a
 * name are one function with one decision. */
struct program_function {
    const char *name;
    struct place *places; /* those with code first */
    size_t place_count;
    struct features features;
    bool shared;     /* several units may emit it, and the linker keeps one copy */
    bool ineligible; /* the probe found that it must stay as it is */
    bool fixed;      /* a tune may not change it: the plan has a pin for it, or it is ineligible */
};

struct program {
    const char *root; /* the folder of the plan, which units are named from */
    const char *plan_path;
    const char *compiler, *objective;
    const char *driver; /* the compiler's path */
    enum family family;
    struct strings configurations; /* each distinct set of options, as a plan lists them */
    struct hash plan_hash; /* of the project's plan when it was read; zero if there was none */
    struct plan pins;      /* the lines of the project's plan that are to stay */
    struct program_unit *units;
    struct program_function *functions; /* of the live units, by name */
    size_t unit_count, function_count;
    struct strings executables; /* the base names of the programs that the workloads run */
    bool has_library;           /* they also run a shared library of the build's */
    bool has_consent;           /* to decisions for links, which a plan must therefore settle */
    bool separate_statics;      /* as in the request */
    struct hash sources;        /* of all the functions' tokens */
};

/* Fills in all but the functions, from the plain build's log and the project's plan. Fails, with
 * the cause and the cure in the last error, if mlcc could optimise nothing in this build. */
bool program_read_units(const struct builder *builder, const struct trial_log *trial_log,
                        struct program *program);
/* Fills in the functions, and which units are live. `files` are the programs and libraries that the
 * workloads run. */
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
