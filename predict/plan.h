/* mlcc.plan: decisions pinned by hand or by measurement. They take precedence over the model's.
 * The format is in docs/formats.md. */
#ifndef MLCC_PREDICT_PLAN_H
#define MLCC_PREDICT_PLAN_H

#include "predict/decision.h"

enum { PLAN_VERSION = 1 };

struct plan_entry {
    const char *unit;     /* relative to the plan's folder, or "*" */
    const char *function; /* or "*" */
    struct decision decision;
};

struct plan {
    const char *compiler; /* the only one that it is for, or NULL */
    struct plan_entry *entries;
    size_t count;
};

/* `path` only names the file in errors, which also give the line. */
bool plan_parse(const struct text *contents, const char *path, struct plan *plan);
bool plan_load(const char *path, struct plan *plan);
/* Sorts the entries and replaces the file. */
bool plan_save(struct plan *plan, const char *path);

/* The most specific entry for a function of a parsed plan, or NULL. */
const struct plan_entry *plan_find(const struct plan *plan, const char *unit, const char *function);

#endif
