/* The choices that a search may make for one function or file, and what it expects of each before
 * it has measured anything. */
#ifndef MLCC_LEARN_SEARCH_MOVES_H
#define MLCC_LEARN_SEARCH_MOVES_H

#include "predict/decision.h"
#include "predict/model.h"

/* Sets of moves that may do little one by one, and much together. */
enum theme { THEME_EAGER, THEME_LEAN, THEME_BARE, THEME_COUNT };

struct move {
    uint8_t knob, value; /* as in a decision */
    uint8_t themes;      /* a bit for each that it is part of */
    int needs;           /* the index of a move without which this one does nothing, or -1 */
    double gain, spread; /* the mean and standard deviation of the log of its speed-up */
    double growth;       /* the log of the factor by which it grows the code */
};

struct moves {
    struct move *items;
    size_t count;
};

/* What the code is built with before any move. */
struct ground {
    const char *level; /* what follows the -O */
    bool profiled, lto;
    bool for_size;                 /* the gain to expect is one in bytes */
    const struct strings *options; /* the user's, which no move may touch */
};

/* `model` may be NULL. */
struct moves moves_for_function(const struct ground *ground, const struct model *model,
                                const struct features *features);
struct moves moves_for_file(const struct ground *ground);

static inline bool move_is_in(const struct move *move, const struct decision *decision)
{
    return decision->of[move->knob] == move->value;
}

#endif
