/* mlcc.plan: decisions that a person pinned or that `mlcc tune` measured. They take precedence over
 * the model's. The format is in docs/internals/formats.md. */
#ifndef MLCC_PREDICT_PLAN_PLAN_H
#define MLCC_PREDICT_PLAN_PLAN_H

#include "predict/options/decision.h"

enum { PLAN_VERSION = 2 };

struct plan {
    unsigned version;              /* of the text that it was read from; 0 if that has none */
    const char *compiler;          /* the only compiler that the plan applies to, or NULL for any */
    struct strings configurations; /* as from plan_configuration(); empty for any */
    /* The shared allocators that its programs need, for its header. They are not read back. */
    struct strings libraries;
    struct decision *entries;
    size_t count;
};

/* Both fill in `plan`, in the arena, with its entries sorted. On failure, the last error gives the
 * file and the line. plan_parse() uses `path` only for that. */
bool plan_parse(const struct text *contents, const char *path, struct plan *plan);
bool plan_load(const char *path, struct plan *plan);
/* Appends the entry's line to `text`, without a line end. */
void plan_format_line(const struct decision *entry, struct text *text);

/* The instruction set that its programs need beyond the user's options, such as "x86-64-v3"; or
 * NULL. */
const char *plan_requirement(const struct plan *plan);
/* The lines from `version` up to the entries. */
struct text plan_format_header(struct plan *plan);

/* plan_format() returns the text of the plan's file, and plan_save() replaces the file by it. Both
 * sort the entries. To keep a user's own lines, see predict/plan/plan_update.h. */
struct text plan_format(struct plan *plan);
bool plan_save(struct plan *plan, const char *path);

/* Sorts the entries, as the functions below need. */
void plan_sort(struct plan *plan);

/* The entry that decides for a function of a sorted plan, or NULL. */
const struct decision *plan_find(const struct plan *plan, const char *unit, const char *function);
/* Like plan_find(), but gives a `shared` C++ function the same answer in every unit. A pin that
 * names the function applies whichever file it names. If the function is defined in a header, a
 * "FILE:*" line applies only if it says "none". */
const struct decision *plan_find_function(const struct plan *plan, const char *unit,
                                          const char *function, bool shared, bool in_header);

/* The filter of the names that a source had when it was tuned, or NULL if no tune has seen it. */
const char *plan_known_functions(const struct plan *plan, const char *unit);

/* The entry that decides for a file, or NULL. A tuned line for "*" is for the sources that no tune
 * has seen. */
const struct decision *plan_find_file(const struct plan *plan, const char *unit);

/* The entry that decides for the link of `output`, which is a path from the project's root; or
 * NULL. An entry may give just the base name, which holds in any build folder. */
const struct decision *plan_find_link(const struct plan *plan, const char *output);

/* The options of a command that a plan is tied to, separated by spaces: the -O, -f, -m and --param
 * options, except those that name a path or a random seed. */
const char *plan_configuration(const struct strings *options);

#endif
