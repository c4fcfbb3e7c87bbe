/* One way to build the program. */
#ifndef MLCC_MEASURE_BUILD_VARIANT_H
#define MLCC_MEASURE_BUILD_VARIANT_H

#include "measure/build/program.h"

/* Candidates share decisions, so none is ever changed in place. NULL is the empty one. */
struct variant {
    const struct choices **files;     /* for each of the program's units */
    const struct choices **functions; /* for each of its functions */
};

/* `other` may be NULL, for the plain build. */
struct variant variant_copy(const struct program *program, const struct variant *other);

/* A lasting decision with the choices of `over`, and otherwise those of `under`. */
const struct choices *choices_overlay(const struct choices *under, const struct choices *over);
/* The same with one knob set, or cleared by a value of 0. */
const struct choices *choices_with(const struct choices *choices, size_t knob, uint8_t value);

/* Whether any of its files has a choice for the knob. */
bool variant_has(const struct program *program, const struct variant *variant, size_t knob);

/* The plan that builds it, with the user's pins. */
struct plan variant_plan(const struct program *program, const struct variant *variant);
/* For each unit, a hash of what such a plan asks of it. Zero where it asks nothing. */
struct hash *plan_unit_keys(const struct program *program, const struct plan *plan);

#endif
