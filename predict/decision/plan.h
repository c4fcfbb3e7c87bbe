/* mlcc.plan: decisions that a person pinned or that `mlcc tune` measured. They take precedence over
 * the model's. The format is in docs/formats.md. */
#ifndef MLCC_PREDICT_DECISION_PLAN_H
#define MLCC_PREDICT_DECISION_PLAN_H

#include "predict/decision/decision.h"

enum { PLAN_VERSION = 1 };

struct plan {
    const char *compiler;          /* the only one that it is for, or NULL */
    struct strings configurations; /* the only ones that it is for, unless there are none */
    struct decision *entries;
    size_t count;
};

/* `path` only names the file in errors, which also give the line. */
bool plan_parse(const struct text *contents, const char *path, struct plan *plan);
bool plan_load(const char *path, struct plan *plan);
/* Appends the entry's line to `text`, without a line end. */
void plan_format_line(const struct decision *entry, struct text *text);

/* Both sort the entries. plan_save() replaces the file; for a user's, see
 * predict/decision/plan_update.h. */
struct text plan_format(struct plan *plan);
bool plan_save(struct plan *plan, const char *path);

/* The entry that decides for a function of a sorted plan, or NULL. */
const struct decision *plan_find(const struct plan *plan, const char *unit, const char *function);
/* The same, where a shared C++ function gets one answer in every unit: a pin that names it holds in
 * all of them, and "FILE:*" can only exclude it if it comes from a header. */
const struct decision *plan_find_function(const struct plan *plan, const char *unit,
                                          const char *function, bool shared, bool in_header);

/* The entry that decides for a file, or NULL. */
const struct decision *plan_find_file(const struct plan *plan, const char *unit);

/* Those of a command's options that a plan is tied to. They name no path. */
const char *plan_configuration(const struct strings *options);

#endif
