/* The plan that `mlcc profile` writes: a profile for every source, beside what a tune has found. */
#ifndef MLCC_PROFILE_PROFILE_PLAN_H
#define MLCC_PROFILE_PROFILE_PLAN_H

#include "predict/plan/plan.h"

/* Returns `old` with `choices` added to each tuned line for a file, and with such a line for every
 * file that has none. Only the latter takes any inlining limits. With `drop_tuned`, its other tuned
 * lines are left out. */
struct plan profile_plan_extend(const struct plan *old, const struct choices *choices,
                                bool drop_tuned);

/* Brings the plan's tuned lines for links into line with `for_files`, the choices for all files. A
 * program's line stays if a tune measured it, or with `keep`. The line for all links is added if
 * any stays, or with `decides`. */
void profile_plan_renew_links(struct plan *plan, const struct choices *for_files, bool keep,
                              bool decides);

/* Adds to `choices` what the line of `old` for all files has only for the other family of
 * compilers. */
void profile_plan_keep_other_family(const struct plan *old, enum family family,
                                    struct choices *choices);

#endif
