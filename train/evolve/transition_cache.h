/* Caches what passes do to one function, as a graph: a node is a state of the function's IR, and an
 * edge is a pass. The compiler is deterministic, so each transition needs to be seen only once, and
 * each version of the machine code measured only once. A network that takes only cached transitions
 * can then be scored without a compile. */
#ifndef MLCC_TRAIN_EVOLVE_TRANSITION_CACHE_H
#define MLCC_TRAIN_EVOLVE_TRANSITION_CACHE_H

#include "cache/feedback/record.h"
#include "predict/model/policy_table.h"
#include "predict/options/pass_sequencer.h"

struct ir_state;
struct cached_saving;

struct transition_cache {
    /* Set by the caller. */
    const struct function_record *plain; /* the function in the plain build */
    enum function_class function_class;
    double weight; /* its share of the total fitness */
    bool for_size;

    /* Private. */
    bool needs_stock;                       /* the function cannot do without the stock sequence */
    struct ir_state *states;                /* the first is where every order starts */
    struct cached_saving *by_code, *by_key; /* by hash of the machine code; by individual's key */
    size_t state_count, by_code_count, by_key_count;
};

/* Call once the caller's fields are set. It allocates the cache's arrays, so that releasing a later
 * mark of the arena does not free them. */
void transition_cache_start(struct transition_cache *transition_cache);

/* One member of a population: its choices, and the hash of them under which its results are
 * cached. */
struct individual {
    struct choices choices;
    uint64_t key;
    double fitness;
};

/* Returns an individual with these choices, and a fitness of 0. */
struct individual individual_of(const struct choices *choices);

/* What the cache predicts for an individual on this function. */
struct rollout {
    bool known;   /* false if it would take a compile to find out */
    double saved; /* the share of its time or bytes; if not known, as of the last measured state */
    size_t steps; /* passes run, not counting the stock sequence */
    /* Only for a known order. */
    struct order shortest; /* the steps that changed the code */
    uint64_t untried;      /* a bit for each pass that has never been run on the final state */
};

/* Runs the individual through the cached transitions. Compiles nothing. */
struct rollout transition_cache_follow(const struct transition_cache *transition_cache,
                                       const struct individual *individual);

/* Returns the function's features after the stock sequence alone, or NULL if that has not been
 * seen. If it has, sets `saved` to what each pass saves when it runs next, or NAN where that has
 * not been measured. */
const struct network_inputs *
transition_cache_after_stock(const struct transition_cache *transition_cache,
                             double saved[PASS_COUNT]);

/* Whether a trial's function has machine code that has not been measured. */
bool transition_cache_is_new(const struct transition_cache *transition_cache,
                             const struct function_record *tried);
/* Caches one function's result from a trial. `tried->hash` is the individual's key in hex.
 * `ran_correctly` is false if the program failed or its output was wrong. */
void transition_cache_learn(struct transition_cache *transition_cache,
                            const struct function_record *tried, bool ran_correctly);

#endif
