/* One step that a search can take from a decision. */
#ifndef MLCC_TUNE_SEARCH_MUTATION_H
#define MLCC_TUNE_SEARCH_MUTATION_H

#include "base/hash.h"
#include "predict/decision/decision.h"

/* Sets of moves that may do little one by one, and much together. */
enum theme { THEME_EAGER, THEME_LEAN, THEME_BARE, THEME_COUNT };

enum move_kind {
    MOVE_KNOB,
    MOVE_BEFORE, /* a pass before the stock sequence, or in its place */
    MOVE_AFTER,
    MOVE_REPLACE, /* the stock sequence is left out */
};

struct move {
    enum move_kind kind;
    uint8_t knob, value; /* as in a decision; the value of any other move is its pass */
    uint8_t themes;      /* a bit for each that it is part of */
    int needs;           /* the index of a move without which this one does nothing, or -1 */
    double gain, spread; /* the mean and standard deviation of the log of its speed-up */
    double growth;       /* the log of the factor by which it grows the code */
};

struct moves {
    struct move *items;
    size_t count;
};

bool move_is_in(const struct move *move, const struct decision *decision);
/* Whether the decision has any choice for the move's knob, or has the move. */
bool move_is_settled(const struct move *move, const struct decision *decision);
/* A pass goes to a random place on its side of the stock sequence. */
void move_make(const struct move *move, struct decision *decision, struct hash *chance);
/* For a move that is in the decision. Of a repeated pass, one is taken out. */
void move_undo(const struct move *move, struct decision *decision);

/* Changes what no single move can: repeats one of the order's passes, or moves one. */
void order_stir(struct order *order, struct hash *chance);

#endif
