#include "tune/search/search_state.h"

#include "base/arena.h"
#include "tune/search/surrogate.h"

#include <math.h>
#include <string.h>

/* The share of the whole that a flag must save to be worth its place in a plan. */
static const double flag_penalty = 0.00005;
static const double usual_caution = 0.7;
/* The same code at another address runs this much faster or slower. */
static const double placement_spread = 0.01;
/* For strategies without a surrogate, the prior standard deviation of any version's gain. */
static const double prior_spread = 0.05;

static const struct choices nothing;

void search_state_start(struct search_state *search_state, uint64_t code, uint64_t size)
{
    search_state->posteriors =
        arena_alloc(search_state->mutations.count, sizeof *search_state->posteriors);
    for (size_t i = 0; i < search_state->mutations.count; i++)
        search_state->posteriors[i] = (struct posterior){.prior_factor = 1, .activity = 1};
    search_state->scale = 1;
    search_state_add(search_state, &nothing, code, size);
    search_state_observe(search_state, 0, 0, placement_spread * placement_spread);
    search_state_review(search_state);
}

/* Where two sets of choices give the same code, the mutations in which they differ do nothing. */
static void note_idle_mutations(struct search_state *search_state, const struct choices *a,
                                const struct choices *b)
{
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        const struct mutation *const mutation = &search_state->mutations.items[i];
        const bool both_set = mutation_is_settled(mutation, a) && mutation_is_settled(mutation, b);
        if (mutation_is_in(mutation, a) != mutation_is_in(mutation, b) && !both_set)
            search_state->posteriors[i].activity =
                fmax(search_state->posteriors[i].activity * 0.02, 0.001);
    }
}

size_t search_state_add(struct search_state *search_state, const struct choices *choices,
                        uint64_t code, uint64_t size)
{
    size_t index = 0;
    while (index < search_state->version_count && search_state->versions[index].code != code)
        index++;
    if (index == search_state->version_count)
        *ARENA_PUSH(search_state->versions, search_state->version_count) =
            (struct code_version){.code = code, .size = size, .choices = *choices};
    if (search_state_has_tried(search_state, choices))
        return index;
    struct code_version *const version = &search_state->versions[index];
    note_idle_mutations(search_state, choices, &version->choices);
    if (choices_length(choices) < choices_length(&version->choices))
        version->choices = *choices;
    *ARENA_PUSH(search_state->attempts, search_state->attempt_count) =
        (struct attempt){*choices, index};
    return index;
}

void search_state_observe(struct search_state *search_state, size_t version, double gain,
                          double variance)
{
    search_state->versions[version].sum += gain / variance;
    search_state->versions[version].weight += 1 / variance;
}

bool search_state_has_tried(const struct search_state *search_state, const struct choices *choices)
{
    for (size_t i = 0; i < search_state->attempt_count; i++)
        if (memcmp(&search_state->attempts[i].choices, choices, sizeof *choices) == 0)
            return true;
    return false;
}

void search_state_review(struct search_state *search_state)
{
    if (search_state->strategy == STRATEGY_BAYES)
        surrogate_review(search_state);
    for (size_t i = 0; search_state->strategy != STRATEGY_BAYES && i < search_state->version_count;
         i++) {
        struct code_version *const version = &search_state->versions[i];
        const double weight = version->weight + 1 / (prior_spread * prior_spread);
        version->gain = version->sum / weight;
        version->deviation = 1 / sqrt(weight);
    }
    const size_t best = search_state_best_but(search_state, SIZE_MAX);
    /* Once the best version changes, a mutation that did nothing before may have an effect. */
    for (size_t i = 0; best != search_state->best && i < search_state->mutations.count; i++) {
        search_state->posteriors[i].activity = fmin(1, search_state->posteriors[i].activity * 1.5);
        search_state->posteriors[i].needed = false;
    }
    if (best != search_state->best)
        search_state->prune_count = 0;
    search_state->best = best;
}

double search_state_utility(const struct search_state *search_state, size_t version, double caution)
{
    const struct code_version *const it = &search_state->versions[version];
    if (it->failed || it->weight == 0)
        return -INFINITY;
    return search_state->share * (1 - exp(caution * it->deviation - it->gain)) -
           search_state->size_penalty *
               ((double)it->size - (double)search_state->versions[0].size) -
           flag_penalty * fmin(1, 20 * search_state->share) * (double)choices_length(&it->choices);
}

size_t search_state_best_but(const struct search_state *search_state, size_t other)
{
    size_t best = 0;
    double most = other == 0 ? -INFINITY : search_state_utility(search_state, 0, 0);
    for (size_t i = 1; i < search_state->version_count; i++) {
        const double utility = search_state_utility(search_state, i, usual_caution);
        if (i != other && utility > most) {
            most = utility;
            best = i;
        }
    }
    return best;
}

/* The knowledge gradient, for several more measurements: one alone rarely settles anything. */
double search_state_value_of_measuring(const struct search_state *search_state, size_t version,
                                       double variance)
{
    const size_t best_other = search_state_best_but(search_state, version);
    const struct code_version *const it = &search_state->versions[version];
    if (best_other == version || it->failed || it->weight == 0 || it->deviation == 0)
        return 0;
    const double shift = search_state->share * exp(-it->gain) * it->deviation * it->deviation /
                         sqrt(it->deviation * it->deviation + variance / 3);
    const double lead = fabs(search_state_utility(search_state, version, 0) -
                             search_state_utility(search_state, best_other, 0)) /
                        shift;
    return shift * (exp(-lead * lead / 2) / sqrt(2 * M_PI) - lead * erfc(lead / M_SQRT2) / 2);
}
