#include "tune/search/propose.h"

#include "base/arena.h"
#include "base/rng.h"
#include "tune/search/surrogate.h"

enum { MOST_TRIES = 8, FEWEST_CHANGES = 2, MOST_CHANGES = 8 };

/* A random candidate has about eight mutations. Half of all knobs at once would nearly always do
 * harm. */
static const double random_mutations = 8;
/* The annealing's temperatures, in the units of a gain. */
static const double first_temperature = 0.03, last_temperature = 0.003;

static struct choices propose_random(struct search_state *search_state)
{
    struct choices choices = {0};
    const double rate = fmin(0.25, random_mutations / (double)search_state->mutations.count);
    for (size_t i = 0; i < search_state->mutations.count; i++)
        if (rng_uniform(&search_state->rng) < rate)
            mutation_make(&search_state->mutations.items[i], &choices, &search_state->rng);
    return choices;
}

static void accept_or_reject_last(struct search_state *search_state, double progress)
{
    const size_t last = search_state->attempts[search_state->attempt_count - 1].version;
    const double temperature = search_state->share * first_temperature *
                               pow(last_temperature / first_temperature, progress);
    const double change = search_state_utility(search_state, last, 0) -
                          search_state_utility(search_state, search_state->current, 0);
    if (change > temperature * log(rng_uniform(&search_state->rng)))
        search_state->current = last;
}

static struct choices propose_neighbour(struct search_state *search_state)
{
    struct choices choices = search_state->versions[search_state->current].choices;
    for (size_t left = 1 + rng_below(&search_state->rng, 5); left > 0; left--) {
        const struct mutation *const mutation =
            &search_state->mutations
                 .items[rng_below(&search_state->rng, search_state->mutations.count)];
        if (mutation_is_in(mutation, &choices))
            mutation_undo(mutation, &choices);
        else
            mutation_make(mutation, &choices, &search_state->rng);
    }
    return choices;
}

/* The utility of the knob's current value, which the mutation would replace. */
static double utility_now(const struct search_state *search_state, const double *utilities,
                          const struct choices *choices, const struct mutation *mutation)
{
    for (size_t i = 0; mutation->kind == MUTATION_KNOB && choices->of[mutation->knob] &&
                       i < search_state->mutations.count;
         i++) {
        const struct mutation *const other = &search_state->mutations.items[i];
        if (other->kind == MUTATION_KNOB && other->knob == mutation->knob &&
            mutation_is_in(other, choices))
            return utilities[i];
    }
    return 0;
}

static const struct mutation *missing_for(const struct search_state *search_state,
                                          const struct mutation *mutation,
                                          const struct choices *choices)
{
    const struct mutation *const needed =
        mutation->needs < 0 ? NULL : &search_state->mutations.items[mutation->needs];
    return needed && !mutation_is_settled(needed, choices) ? needed : NULL;
}

/* Applies the one mutation that gains most by `utilities`. Returns false if none gains. */
static bool improve(struct search_state *search_state, const double *utilities,
                    struct choices *choices)
{
    const struct mutation *best = NULL;
    double most = 0;
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        const struct mutation *const mutation = &search_state->mutations.items[i];
        if (isinf(utilities[i]))
            continue;
        const double gain =
            utilities[i] - utility_now(search_state, utilities, choices, mutation) +
            (missing_for(search_state, mutation, choices) ? utilities[mutation->needs] : 0);
        if (gain > most && !mutation_is_in(mutation, choices)) {
            most = gain;
            best = mutation;
        }
    }
    if (!best)
        return false;
    const struct mutation *const needed = missing_for(search_state, best, choices);
    if (needed)
        mutation_make(needed, choices, &search_state->rng);
    mutation_make(best, choices, &search_state->rng);
    return true;
}

/* Applies most of a preset's mutations at once, on top of the best choices so far. */
static struct choices propose_preset(struct search_state *search_state, enum preset preset)
{
    struct choices choices = search_state->versions[search_state->best].choices;
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        const struct mutation *const mutation = &search_state->mutations.items[i];
        const bool harmful =
            search_state->posteriors[i].gain < -sqrt(search_state->posteriors[i].variance);
        if (mutation->presets & 1U << preset && !harmful && rng_uniform(&search_state->rng) < 0.85)
            mutation_make(mutation, &choices, &search_state->rng);
    }
    return choices;
}

/* One pass rarely promises as much as one flag, so orders get turns of their own. Now and then a
 * long one stands in for the stock sequence. */
static struct choices propose_order(struct search_state *search_state)
{
    const uint64_t mark = arena_mark();
    double *const utilities = surrogate_draw(search_state, 1);
    struct choices choices = search_state->versions[search_state->best].choices;
    const bool replaces = rng_uniform(&search_state->rng) < 0.25;
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        const struct mutation *const mutation = &search_state->mutations.items[i];
        if (mutation->kind == MUTATION_REPLACE && replaces)
            mutation_make(mutation, &choices, &search_state->rng);
        if (mutation->kind == MUTATION_KNOB || mutation->kind == MUTATION_REPLACE ||
            (mutation->kind == MUTATION_AFTER && replaces))
            utilities[i] = -INFINITY;
    }
    size_t left = replaces ? 3 * MOST_CHANGES : MOST_CHANGES;
    while (left > 0 && improve(search_state, utilities, &choices))
        left--;
    order_perturb(&choices.order, &search_state->rng);
    arena_release(mark);
    return choices;
}

/* Thompson sampling, a few mutations at a time from the best choices so far, because the surrogate
 * is accurate only near them. The first candidate is simply what the model expects most of. */
static struct choices propose_bayes(struct search_state *search_state, bool first)
{
    const uint64_t mark = arena_mark();
    const double *const utilities = surrogate_draw(search_state, first ? 0 : 1);
    struct choices choices = search_state->versions[search_state->best].choices;
    for (size_t i = 0; i < search_state->mutations.count; i++)
        if (mutation_is_in(&search_state->mutations.items[i], &choices) &&
            (utilities[i] < 0 || search_state->posteriors[i].activity < 0.05))
            mutation_undo(&search_state->mutations.items[i], &choices);
    const size_t most = search_state->mutations.count < 40 ? MOST_CHANGES / 2 : MOST_CHANGES;
    size_t left = FEWEST_CHANGES + rng_below(&search_state->rng, most - FEWEST_CHANGES + 1);
    while (left > 0 && improve(search_state, utilities, &choices))
        left--;
    arena_release(mark);
    return choices;
}

/* Whether the latest attempts have all failed to beat the best version. */
static bool has_stalled(const struct search_state *search_state)
{
    enum { FRUITLESS_ATTEMPTS = 10 };
    size_t found = 0;
    while (search_state->attempts[found].version != search_state->best)
        found++;
    return search_state->attempt_count > found + FRUITLESS_ATTEMPTS;
}

/* Starts that small steps from the best choices would not reach, since their parts each do harm:
 * much as at -O1, with branches in place of selects, and both. Fails when all have been tried. */
static bool propose_distant(struct search_state *search_state, struct choices *choices)
{
    static const struct {
        unsigned presets;
        bool prevents_selects;
    } starts[] = {{1U << PRESET_LEAN, false},
                  {0, true},
                  {1U << PRESET_LEAN, true},
                  {1U << PRESET_BARE, true}};
    for (size_t start = 0; start < COUNT_OF(starts); start++) {
        struct choices distant = {0};
        for (size_t i = 0; i < search_state->mutations.count; i++) {
            const struct mutation *const it = &search_state->mutations.items[i];
            if (it->presets & starts[start].presets ||
                (starts[start].prevents_selects && it->kind == MUTATION_KNOB && it->value == 1 &&
                 knob_has(it->knob, KNOB_PREVENTS_SELECTS)))
                mutation_make(it, &distant, &search_state->rng);
        }
        if (!search_state_has_tried(search_state, &distant)) {
            *choices = distant;
            return true;
        }
    }
    return false;
}

/* Takes turns between the kinds of proposal. Each preset gets an early turn, and then a rare one.
 * When the best choices have grown long they are pruned now and then, which also shows which
 * mutations deserve the credit. */
static struct choices propose_by_turn(struct search_state *search_state)
{
    const size_t turn = search_state->attempt_count;
    struct choices choices = search_state->versions[search_state->best].choices;
    if (has_stalled(search_state) && propose_distant(search_state, &choices))
        return choices;
    if (turn % (turn <= 2 * PRESET_COUNT ? 2 : 8) == 0)
        return propose_preset(search_state, (enum preset)((turn / 2 - 1) % PRESET_COUNT));
    if (turn % 8 == 5 &&
        search_state->mutations.items[search_state->mutations.count - 1].kind != MUTATION_KNOB)
        return propose_order(search_state);
    if (turn % 4 == 3 && choices_length(&choices) > MOST_CHANGES &&
        search_state_propose_simpler(search_state, &choices))
        return choices;
    choices = propose_bayes(search_state, turn == 1);
    for (size_t i = 0; turn == 1 && i < search_state->mutations.count; i++)
        if (mutation_is_in(&search_state->mutations.items[i], &search_state->defaults))
            mutation_make(&search_state->mutations.items[i], &choices, &search_state->rng);
    return choices;
}

struct choices search_state_propose(struct search_state *search_state, double progress)
{
    struct choices choices = {0};
    if (search_state->strategy == STRATEGY_ANNEAL)
        accept_or_reject_last(search_state, progress);
    for (size_t i = 0; search_state->mutations.count > 0 && i < MOST_TRIES &&
                       search_state_has_tried(search_state, &choices);
         i++) {
        if (search_state->strategy == STRATEGY_RANDOM)
            choices = propose_random(search_state);
        else if (search_state->strategy == STRATEGY_ANNEAL)
            choices = propose_neighbour(search_state);
        else
            choices = i == 0 ? propose_by_turn(search_state) : propose_bayes(search_state, false);
    }
    return choices;
}

/* The index of the mutation in `choices` with the least evidence of a gain, among those not yet
 * found to be needed, or SIZE_MAX. */
static size_t weakest(const struct search_state *search_state, const struct choices *choices)
{
    size_t found = SIZE_MAX;
    double least = INFINITY;
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        const struct posterior *const posterior = &search_state->posteriors[i];
        const double optimistic_gain = posterior->gain + sqrt(posterior->variance) / 2;
        if (mutation_is_in(&search_state->mutations.items[i], choices) && !posterior->needed &&
            optimistic_gain < least) {
            least = optimistic_gain;
            found = i;
        }
    }
    return found;
}

/* Drops half of the mutations at once, and fewer whenever that has been tried to no avail. */
bool search_state_propose_simpler(struct search_state *search_state, struct choices *choices)
{
    const struct choices *const best = &search_state->versions[search_state->best].choices;
    if (search_state->strategy != STRATEGY_BAYES)
        surrogate_review(search_state);
    if (search_state->prune_count == 0)
        search_state->prune_count = (choices_length(best) + 1) / 2;
    for (size_t first; (first = weakest(search_state, best)) != SIZE_MAX;) {
        *choices = *best;
        for (size_t left = search_state->prune_count, mutation;
             left > 0 && (mutation = weakest(search_state, choices)) != SIZE_MAX; left--)
            mutation_undo(&search_state->mutations.items[mutation], choices);
        if (!search_state_has_tried(search_state, choices))
            return true;
        if (search_state->prune_count <= 1)
            search_state->posteriors[first].needed = true;
        else
            search_state->prune_count /= 2;
    }
    *choices = *best;
    return false;
}
