/* Takes a function through its passes, one at a time: first those of its order, then those that its
 * network picks from the code as it is by then. After Kulkarni and Cavazos, Mitigating the Compiler
 * Optimization Phase-Ordering Problem using Machine Learning (2012). Needs only libc: the plugins
 * use it, and evolution follows the same steps without them. */
#ifndef MLCC_PREDICT_OPTIONS_PASS_SEQUENCER_H
#define MLCC_PREDICT_OPTIONS_PASS_SEQUENCER_H

#include "predict/options/choices.h"

enum { MOST_REPEATS = 5, MOST_EVOLVED_STEPS = 24 };

/* The state of a function's code between two passes. The fingerprint changes when the code does. */
struct pass_input {
    uint64_t fingerprint;
    struct network_inputs inputs; /* as from order_describe() */
};

struct pass_sequencer {
    struct order taken;
    bool after_stock;

    /* Private. */
    bool needs_stock;
    uint8_t repeats, changes;
    uint64_t selectable, ineffective; /* a bit for each pass */
    uint64_t fingerprint;
};

/* A sequencer for one function. `needs_stock` keeps the network from stopping before the stock
 * sequence has run. `available` has a bit for each pass that the compiler can run. */
struct pass_sequencer pass_sequencer_start(const struct choices *choices, bool needs_stock,
                                           uint64_t available);

/* Returns the index of the pass to run now, or PASS_STOP. `now` describes the code after the
 * previous pass, and may be NULL if `choices` has no order network. */
size_t pass_sequencer_next(struct pass_sequencer *sequencer, const struct choices *choices,
                           const struct pass_input *now);

/* The passes that have been run so far, as a fixed order that repeats them without the network. */
struct order pass_sequencer_order(const struct pass_sequencer *sequencer);

/* A bit for each pass that the order or the order network of `choices` could run. */
uint64_t choices_passes(const struct choices *choices);

#endif
