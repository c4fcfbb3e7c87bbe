#include "tune/search/surrogate.h"

#include "base/arena.h"
#include "tune/search/regression.h"

#include <math.h>

/* The standard deviation of a version's residual: for the best version, and added for each mutation
 * away from it, since mutations interact. */
static const double own_spread = 0.012, spread_per_mutation = 0.006;
/* Losses are clamped to this. A huge slowdown says no more about its mutations than a bad result
 * does, and would swamp the rest. */
static const double worst_loss = 0.15;
/* How many observations the width of a mutation's prior is worth. Few, so its tails are heavy. */
static const double prior_strength = 2;

/* The regression has a feature for each mutation. A last one is always 1: it is the effect of
 * changing the code at all. */
struct design {
    size_t size, count;
    double *means, *variances; /* the priors */
    struct regression_row *rows;
    const struct attempt **attempts; /* for each row */
    struct regression fit;
};

static double measured(const struct code_version *version)
{
    return version->sum / version->weight;
}

static double own_variance(const struct search_state *search_state, const struct choices *choices)
{
    const double distance =
        (double)choices_distance(choices, &search_state->versions[search_state->best].choices);
    return search_state->scale *
           (own_spread * own_spread + distance * spread_per_mutation * spread_per_mutation);
}

static struct regression_row row_of(const struct search_state *search_state,
                                    const struct choices *choices)
{
    size_t *const features = arena_alloc(search_state->mutations.count + 1, sizeof *features);
    size_t count = 0;
    for (size_t i = 0; i < search_state->mutations.count; i++)
        if (mutation_is_in(&search_state->mutations.items[i], choices))
            features[count++] = i;
    features[count++] = search_state->mutations.count;
    return (struct regression_row){.features = features, .count = count};
}

static struct design design_of(const struct search_state *search_state)
{
    struct design design = {.size = search_state->mutations.count + 1};
    design.means = arena_alloc(design.size, sizeof(double));
    design.variances = arena_alloc(design.size, sizeof(double));
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        const struct mutation *const mutation = &search_state->mutations.items[i];
        const struct posterior *const posterior = &search_state->posteriors[i];
        design.means[i] = mutation->gain * posterior->activity;
        design.variances[i] = mutation->spread * mutation->spread * search_state->scale *
                              posterior->prior_factor * posterior->activity;
    }
    design.variances[search_state->mutations.count] = own_spread * own_spread;

    size_t *const sharers = arena_alloc(search_state->version_count, sizeof *sharers);
    for (size_t i = 0; i < search_state->attempt_count; i++)
        sharers[search_state->attempts[i].version]++;
    design.rows = arena_alloc(search_state->attempt_count, sizeof *design.rows);
    design.attempts = arena_alloc(search_state->attempt_count, sizeof(const struct attempt *));
    const double floor = fmin(0, search_state->versions[search_state->best].gain) - worst_loss;
    for (size_t i = 0; i < search_state->attempt_count; i++) {
        const struct attempt *const attempt = &search_state->attempts[i];
        const struct code_version *const version = &search_state->versions[attempt->version];
        if (version->weight == 0 && !version->failed)
            continue;
        struct regression_row row = row_of(search_state, &attempt->choices);
        /* A failure may have been another target's fault, so it only steers the search away. */
        row.value = version->failed ? floor / 3 : fmax(measured(version), floor);
        row.variance =
            own_variance(search_state, &attempt->choices) +
            (version->failed ? 0.002 : (double)sharers[attempt->version] / version->weight);
        design.attempts[design.count] = attempt;
        design.rows[design.count++] = row;
    }
    design.fit = regression_fit(design.size, design.variances, design.rows, design.count);
    return design;
}

static void estimate_version(const struct search_state *search_state, const struct design *design,
                             const double *weights, struct code_version *version)
{
    const struct regression_row row = row_of(search_state, &version->choices);
    double predicted = 0;
    for (size_t i = 0; i < row.count; i++)
        predicted += weights[row.features[i]];
    const double own = own_variance(search_state, &version->choices);
    const double trust = own / (own + 1 / version->weight);
    version->gain = predicted + trust * (measured(version) - predicted);
    version->deviation = sqrt(trust / version->weight +
                              (1 - trust) * (1 - trust) *
                                  regression_variance(&design->fit, row.features, row.count));
}

/* One step towards the priors' widths that explain the measurements best. */
static void adapt(struct search_state *search_state, const struct design *design,
                  const double *weights)
{
    double explained = 1;
    double determined = 1;
    for (size_t i = 0; i < search_state->mutations.count; i++) {
        struct posterior *const posterior = &search_state->posteriors[i];
        posterior->gain = weights[i];
        posterior->variance = regression_variance(&design->fit, &i, 1);
        const double surprise = (weights[i] - design->means[i]) * (weights[i] - design->means[i]) /
                                design->variances[i];
        const double left = posterior->variance / design->variances[i];
        explained += surprise;
        determined += 1 - left;
        posterior->prior_factor =
            (prior_strength + posterior->prior_factor * (surprise + left)) / (prior_strength + 1);
    }
    search_state->scale =
        fmin(8, fmax(0.2, search_state->scale * pow(explained / determined, 0.3)));
}

void surrogate_review(struct search_state *search_state)
{
    const uint64_t mark = arena_mark();
    const struct design design = design_of(search_state);
    const double *const weights =
        regression_means(&design.fit, design.means, design.rows, design.count);
    for (size_t i = 0; i < search_state->version_count; i++)
        if (search_state->versions[i].weight > 0)
            estimate_version(search_state, &design, weights, &search_state->versions[i]);
    adapt(search_state, &design, weights);
    arena_release(mark);
}

/* Sizes are exact, so they get a regression of their own. */
static const double *growths_of(const struct search_state *search_state, struct design *design)
{
    for (size_t i = 0; i < design->size; i++) {
        const bool is_mutation = i < search_state->mutations.count;
        const double activity = is_mutation ? search_state->posteriors[i].activity : 1e-3;
        design->means[i] = is_mutation ? search_state->mutations.items[i].growth * activity : 0;
        design->variances[i] = activity * (0.001 + design->means[i] * design->means[i]);
    }
    for (size_t i = 0; i < design->count; i++) {
        const struct code_version *const version =
            &search_state->versions[design->attempts[i]->version];
        design->rows[i].value =
            log(((double)version->size + 1) / ((double)search_state->versions[0].size + 1));
        design->rows[i].variance = version->failed ? 100 : 0.002;
    }
    design->fit = regression_fit(design->size, design->variances, design->rows, design->count);
    return regression_means(&design->fit, design->means, design->rows, design->count);
}

double *surrogate_draw(struct search_state *search_state, double exploration)
{
    double *const utilities = arena_alloc(search_state->mutations.count, sizeof *utilities);
    const uint64_t mark = arena_mark();
    struct design design = design_of(search_state);
    const double *const gains =
        regression_means(&design.fit, design.means, design.rows, design.count);
    const double *const deviations = regression_draw(&design.fit, &search_state->rng);
    const double *const growths = growths_of(search_state, &design);
    const struct code_version *const best = &search_state->versions[search_state->best];
    for (size_t i = 0; i < search_state->mutations.count; i++)
        utilities[i] =
            search_state->share * exp(-best->gain) * (gains[i] + exploration * deviations[i]) -
            search_state->size_penalty * (double)best->size * growths[i];
    arena_release(mark);
    return utilities;
}
