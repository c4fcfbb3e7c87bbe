/* All that is known of what decisions do to one function. The compiler is deterministic, so each
 * step from one stage of the code to the next needs to be seen only once, and each body timed only
 * once. A network that keeps to known steps is then judged without a compile. */
#ifndef MLCC_TRAIN_EVOLVE_TRANSITION_CACHE_H
#define MLCC_TRAIN_EVOLVE_TRANSITION_CACHE_H

#include "cache/record.h"
#include "predict/decision/pass_sequencer.h"
#include "predict/model/policy_table.h"

struct ir_state;
struct cached_saving;

struct transition_cache {
    /* Set by the caller. */
    const struct function_record *plain;
    enum function_class function_class;
    double weight;
    bool for_size;

    /* Private. */
    bool needs_stock;
    struct ir_state *states; /* the first is where every order starts */
    struct cached_saving *by_code, *by_key;
    size_t state_count, by_code_count, by_key_count;
};

/* Its lists then outlive any later mark of the arena. */
void transition_cache_start(struct transition_cache *transition_cache);

/* A decision, and the hash by which its results are kept. */
struct individual {
    struct choices choices;
    uint64_t key;
    double fitness;
};

struct individual individual_of(const struct choices *choices);

struct rollout {
    bool known;
    double saved; /* the share of its time or bytes; if not known, that of the last known stage */
    size_t steps; /* besides the stock sequence */
    /* Only for a known order. */
    struct order shortest; /* the steps that changed the code */
    uint64_t untried;      /* a bit for each pass that has never been run where it ends */
};

struct rollout transition_cache_follow(const struct transition_cache *transition_cache,
                                       const struct individual *individual);

/* Whether a trial's function has machine code that has not been measured. */
bool transition_cache_is_new(const struct transition_cache *transition_cache,
                             const struct function_record *tried);
/* `tried->hash` is the entrant's key in hex. `sound` is false if the build printed something else.
 */
void transition_cache_learn(struct transition_cache *transition_cache,
                            const struct function_record *tried, bool ran_correctly);

#endif
