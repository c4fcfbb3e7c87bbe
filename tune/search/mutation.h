/* One step that a search can take from a decision. */
#ifndef MLCC_TUNE_SEARCH_MUTATION_H
#define MLCC_TUNE_SEARCH_MUTATION_H

#include "base/hash.h"
#include "predict/decision/decision.h"

/* Sets of moves that may do little one by one, and much together. */
enum preset { PRESET_EAGER, PRESET_LEAN, PRESET_BARE, PRESET_COUNT };

enum mutation_kind {
    MUTATION_KNOB,
    MUTATION_BEFORE, /* a pass before the stock sequence, or in its place */
    MUTATION_AFTER,
    MUTATION_REPLACE, /* the stock sequence is left out */
};

struct mutation {
    enum mutation_kind kind;
    uint8_t knob, value; /* as in a decision; the value of any other move is its pass */
    uint8_t presets;     /* a bit for each that it is part of */
    int needs;           /* the index of a move without which this one does nothing, or -1 */
    double gain, spread; /* the mean and standard deviation of the log of its speed-up */
    double growth;       /* the log of the factor by which it grows the code */
};

struct mutations {
    struct mutation *items;
    size_t count;
};

bool mutation_is_in(const struct mutation *mutation, const struct choices *choices);
/* Whether the decision has any choice for the move's knob, or has the move. */
bool mutation_is_settled(const struct mutation *mutation, const struct choices *choices);
/* A pass goes to a random place on its side of the stock sequence. */
void mutation_make(const struct mutation *mutation, struct choices *choices, struct hash *rng);
/* For a move that is in the decision. Of a repeated pass, one is taken out. */
void mutation_undo(const struct mutation *mutation, struct choices *choices);

/* Changes what no single move can: repeats one of the order's passes, or moves one. */
void order_perturb(struct order *order, struct hash *rng);

#endif
