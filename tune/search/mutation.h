/* A mutation is one change that a search can make to a set of choices: setting a knob, or adding a
 * pass to the order. It carries the prior belief about its effect. */
#ifndef MLCC_TUNE_SEARCH_MUTATION_H
#define MLCC_TUNE_SEARCH_MUTATION_H

#include "base/hash.h"
#include "predict/options/decision.h"

/* Sets of mutations that may do little one by one, and much together. EAGER turns on the
 * optimisations that grow code. LEAN turns off much of what -O2 adds to -O1, and BARE some basic
 * passes as well. */
enum preset { PRESET_EAGER, PRESET_LEAN, PRESET_BARE, PRESET_COUNT };

enum mutation_kind {
    MUTATION_KNOB,
    MUTATION_BEFORE, /* a pass before the stock sequence, or in its place */
    MUTATION_AFTER,
    MUTATION_REPLACE, /* the stock sequence is left out */
};

struct mutation {
    enum mutation_kind kind;
    uint8_t knob, value; /* as in `struct choices`; for the other kinds, `value` is a pass */
    uint8_t presets;     /* a bit for each preset that it is part of */
    int needs;           /* the index of a mutation without which this one does nothing, or -1 */
    double gain, spread; /* the mean and standard deviation of the log of its speed-up */
    double growth;       /* the log of the factor by which it grows the code */
};

struct mutations {
    struct mutation *items;
    size_t count;
};

/* Whether `choices` already have this mutation. */
bool mutation_is_in(const struct mutation *mutation, const struct choices *choices);
/* Whether `choices` have this mutation, or any other value for its knob. */
bool mutation_is_settled(const struct mutation *mutation, const struct choices *choices);
/* Applies the mutation to `choices`. A pass goes to a random place on its side of the stock
 * sequence. */
void mutation_make(const struct mutation *mutation, struct choices *choices, struct hash *rng);
/* Takes a mutation out of `choices`, which must have it. Of a repeated pass, one is taken out. */
void mutation_undo(const struct mutation *mutation, struct choices *choices);

/* Repeats or moves a random pass of a non-empty order, which no single mutation can do. */
void order_perturb(struct order *order, struct hash *rng);

#endif
