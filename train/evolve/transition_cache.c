#include "train/evolve/transition_cache.h"

#include "base/arena.h"
#include "predict/options/decision.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Savings are clamped to this, or a few functions with huge changes would decide everything. */
static const double most_effect = 0.3;
/* Savings from few samples are shrunk towards 0. With this many samples in each build, the noise is
 * as large as a decision's usual effect. */
static const double noise_samples = 2000;
/* What a decision is taken to cost when the compile or the program fails with it. */
static const double failure_saving = -0.3;

struct ir_state {
    struct pass_input pass_input;
    bool after_stock;
    bool ends; /* an order has stopped here, so `saved` is known */
    double saved;
    /* 1 + the index of the state that a pass leads to, or 0 if unknown. */
    uint32_t next[PASS_COUNT];
};

struct cached_saving {
    uint64_t key;
    double saved;
};

static uint64_t code_of(const struct function_record *function)
{
    return strtoull(function->code, NULL, 16);
}

void transition_cache_start(struct transition_cache *transition_cache)
{
    *ARENA_PUSH(transition_cache->by_code, transition_cache->by_code_count) =
        (struct cached_saving){code_of(transition_cache->plain), 0};
    transition_cache->by_key = arena_extend(NULL, 0, sizeof *transition_cache->by_key);
    transition_cache->states = arena_extend(NULL, 0, sizeof *transition_cache->states);
}

struct individual individual_of(const struct choices *choices)
{
    /* The key is stored, so it must not depend on the order of the option table. */
    char text[CHOICES_LONGEST];
    choices_format(choices, text);
    return (struct individual){*choices, hash_bytes(text, strlen(text)).low, 0};
}

static const struct cached_saving *find_saving(const struct cached_saving *list, size_t count,
                                               uint64_t key)
{
    for (size_t i = 0; i < count; i++)
        if (list[i].key == key)
            return &list[i];
    return NULL;
}

static bool follow_order(const struct transition_cache *transition_cache,
                         const struct choices *choices, struct rollout *rollout)
{
    struct pass_sequencer pass_sequencer =
        pass_sequencer_start(choices, transition_cache->needs_stock, UINT64_MAX);
    const struct ir_state *at = transition_cache->states;
    for (size_t pass;
         (pass = pass_sequencer_next(&pass_sequencer, choices, &at->pass_input)) != PASS_STOP;) {
        if (!at->next[pass])
            return false;
        const struct ir_state *const next = &transition_cache->states[at->next[pass] - 1];
        if (next != at)
            rollout->shortest.steps[rollout->shortest.length++] = (uint8_t)pass;
        rollout->steps += pass != PASS_STOCK;
        rollout->saved = next->ends ? next->saved : rollout->saved;
        at = next;
    }
    for (size_t pass = PASS_STOCK + 1; at->ends && at->after_stock && pass < PASS_COUNT; pass++)
        rollout->untried |= (uint64_t)!at->next[pass] << pass;
    return at->ends;
}

struct rollout transition_cache_follow(const struct transition_cache *transition_cache,
                                       const struct individual *individual)
{
    struct rollout rollout = {.known = choices_is_empty(&individual->choices)};
    if (transition_cache->state_count > 0 &&
        individual->choices.networks[POLICY_SCHEDULE].count == 0)
        rollout.known = follow_order(transition_cache, &individual->choices, &rollout);
    const struct cached_saving *const by_key =
        rollout.known ? NULL
                      : find_saving(transition_cache->by_key, transition_cache->by_key_count,
                                    individual->key);
    if (by_key) {
        rollout.known = true;
        rollout.saved = by_key->saved;
    }
    return rollout;
}

const struct network_inputs *
transition_cache_after_stock(const struct transition_cache *transition_cache,
                             double saved[PASS_COUNT])
{
    const struct ir_state *const states = transition_cache->states;
    if (transition_cache->state_count == 0 || !states->next[PASS_STOCK])
        return NULL;
    const struct ir_state *const stock = &states[states->next[PASS_STOCK] - 1];
    for (size_t pass = 0; pass < PASS_COUNT; pass++) {
        const struct ir_state *const next =
            stock->next[pass] ? &states[stock->next[pass] - 1] : NULL;
        saved[pass] = next && next->ends ? next->saved - stock->saved : NAN;
    }
    return &stock->pass_input.inputs;
}

bool transition_cache_is_new(const struct transition_cache *transition_cache,
                             const struct function_record *tried)
{
    return !find_saving(transition_cache->by_code, transition_cache->by_code_count, code_of(tried));
}

static double saved_by(struct transition_cache *transition_cache,
                       const struct function_record *tried, bool ran_correctly)
{
    const struct cached_saving *const known =
        find_saving(transition_cache->by_code, transition_cache->by_code_count, code_of(tried));
    if (known)
        return known->saved;
    const double samples = (double)tried->base_samples;
    double saved = transition_cache->for_size
                       ? 1 - (double)tried->size / (double)transition_cache->plain->size
                       : (samples - (double)tried->samples) / (samples + noise_samples);
    saved = ran_correctly ? fmax(-most_effect, fmin(saved, most_effect)) : failure_saving;
    *ARENA_PUSH(transition_cache->by_code, transition_cache->by_code_count) =
        (struct cached_saving){code_of(tried), saved};
    return saved;
}

static size_t find_or_add_state(struct transition_cache *transition_cache,
                                const struct pass_input *pass_input, bool after_stock)
{
    for (size_t i = 0; i < transition_cache->state_count; i++)
        if (transition_cache->states[i].pass_input.fingerprint == pass_input->fingerprint &&
            transition_cache->states[i].after_stock == after_stock)
            return i;
    *ARENA_PUSH(transition_cache->states, transition_cache->state_count) =
        (struct ir_state){.pass_input = *pass_input, .after_stock = after_stock};
    return transition_cache->state_count - 1;
}

/* Parses one state from the plugin's trace, and advances `*trace` past it. */
static void read_state(const char **trace, struct pass_input *pass_input)
{
    char *end;
    pass_input->fingerprint = strtoull(*trace + 1, &end, 16);
    for (size_t i = ORDER_FIRST_FEATURE; i < ORDER_INPUTS && *end == ','; i++)
        pass_input->inputs.of[i] = (int16_t)strtol(end + 1, &end, 10);
    *trace = end;
}

static void learn_trace(struct transition_cache *transition_cache,
                        const struct function_record *tried, double saved)
{
    struct choices applied = tried->choices ? *tried->choices : (struct choices){0};
    if (applied.order.length == 0)
        order_insert(&applied.order, 0, PASS_STOCK);
    transition_cache->needs_stock = tried->trace[0] == '1';
    const char *trace = tried->trace + 1;
    struct pass_input pass_input = {0};
    read_state(&trace, &pass_input);
    size_t at = find_or_add_state(transition_cache, &pass_input, false);
    for (size_t i = 0; i < applied.order.length && *trace == ';'; i++) {
        const size_t pass = applied.order.steps[i];
        read_state(&trace, &pass_input);
        const size_t next =
            find_or_add_state(transition_cache, &pass_input,
                              transition_cache->states[at].after_stock || pass == PASS_STOCK);
        transition_cache->states[at].next[pass] = (uint32_t)next + 1;
        at = next;
    }
    transition_cache->states[at].ends = true;
    transition_cache->states[at].saved = saved;
}

void transition_cache_learn(struct transition_cache *transition_cache,
                            const struct function_record *tried, bool ran_correctly)
{
    const bool applied = tried->size > 0 && (tried->choices || tried->trace);
    const double saved =
        applied ? saved_by(transition_cache, tried, ran_correctly) : failure_saving;
    /* The compiler has state that a fingerprint does not show, so following the graph may not
     * reproduce this trace. The result is therefore cached under the individual's key too. */
    *ARENA_PUSH(transition_cache->by_key, transition_cache->by_key_count) =
        (struct cached_saving){strtoull(tried->hash, NULL, 16), saved};
    if (applied && tried->trace)
        learn_trace(transition_cache, tried, saved);
}
