/* A variant is one way to build the program: the choices for each of its files and functions. */
#ifndef MLCC_MEASURE_BUILD_VARIANT_H
#define MLCC_MEASURE_BUILD_VARIANT_H

#include "measure/build/program.h"

/* Variants share their choices, so those are never changed in place. NULL means no choices. */
struct variant {
    const struct choices **files;     /* for each of the program's units */
    const struct choices **functions; /* for each of its functions */
    /* Normally NULL. Otherwise the build is *partial*: only the functions with this flag are
     * optimised once inlining is over. That is much faster, and still shows what their choices do
     * to them. */
    const bool *hot;
    const struct choices *link; /* for the links of what the workloads run, besides LTO */
};

/* Returns a copy with arrays of its own, in the arena. If `other` is NULL, it is the plain variant.
 */
struct variant variant_copy(const struct program *program, const struct variant *other);

/* Returns a copy of `under`, which may be NULL, in which the choices of `over` take precedence. */
const struct choices *choices_overlay(const struct choices *under, const struct choices *over);
/* Returns a copy of `choices`, which may be NULL, with one knob set, or cleared by a value of 0. */
const struct choices *choices_with(const struct choices *choices, size_t knob, uint8_t value);

/* Whether any of its files has a choice for the knob. */
bool variant_has(const struct program *program, const struct variant *variant, size_t knob);

/* Whether its programs get their memory in another way than the plain ones. */
bool variant_changes_memory(const struct variant *variant);

/* The plan that builds it, with the user's pins. It leaves nothing to the model. */
struct plan variant_plan(const struct program *program, const struct variant *variant);
/* A plan that builds the same from these sources, and is meant to last through edits. `shares` has
 * each function's part of the time. */
struct plan variant_lasting_plan(const struct program *program, const struct variant *variant,
                                 const double *shares);
/* Returns a hash for each unit of the decisions that the plan has for it, or zero if it has none. A
 * unit must be compiled again when its hash changes. */
struct hash *plan_unit_keys(const struct program *program, const struct plan *plan);

#endif
