#include "tune/search/surrogate.h"

#include "base/arena.h"
#include "tune/search/regression.h"

#include <math.h>

/* A body's own part: for the best one, and added for each move away from it, since moves interact.
 */
static const double own_spread = 0.012, spread_per_move = 0.006;
/* A disaster says no more about its moves than a bad result does, and would swamp the rest. */
static const double worst_loss = 0.15;
/* How many observations the prior's width for a move is worth. Few, so its tails are heavy. */
static const double prior_strength = 2;

/* The last feature is always 1: it is the effect of moving the code at all. */
struct design {
    size_t size, count;
    double *means, *variances; /* the priors */
    struct row *rows;
    const struct attempt **attempts; /* for each row */
    struct regression fit;
};

static double measured(const struct body *body)
{
    return body->sum / body->weight;
}

static double own_variance(const struct site *site, const struct decision *decision)
{
    const double distance = (double)decision_distance(decision, &site->bodies[site->best].decision);
    return site->scale * (own_spread * own_spread + distance * spread_per_move * spread_per_move);
}

static struct row row_of(const struct site *site, const struct decision *decision)
{
    size_t *const features = arena_alloc(site->moves.count + 1, sizeof *features);
    size_t count = 0;
    for (size_t i = 0; i < site->moves.count; i++)
        if (move_is_in(&site->moves.items[i], decision))
            features[count++] = i;
    features[count++] = site->moves.count;
    return (struct row){.features = features, .count = count};
}

static struct design design_of(const struct site *site)
{
    struct design design = {.size = site->moves.count + 1};
    design.means = arena_alloc(design.size, sizeof(double));
    design.variances = arena_alloc(design.size, sizeof(double));
    for (size_t i = 0; i < site->moves.count; i++) {
        const struct move *const move = &site->moves.items[i];
        const struct hunch *const hunch = &site->hunches[i];
        design.means[i] = move->gain * hunch->activity;
        design.variances[i] =
            move->spread * move->spread * site->scale * hunch->breadth * hunch->activity;
    }
    design.variances[site->moves.count] = own_spread * own_spread;

    size_t *const sharers = arena_alloc(site->body_count, sizeof *sharers);
    for (size_t i = 0; i < site->attempt_count; i++)
        sharers[site->attempts[i].body]++;
    design.rows = arena_alloc(site->attempt_count, sizeof *design.rows);
    design.attempts = arena_alloc(site->attempt_count, sizeof(const struct attempt *));
    const double floor = fmin(0, site->bodies[site->best].gain) - worst_loss;
    for (size_t i = 0; i < site->attempt_count; i++) {
        const struct attempt *const attempt = &site->attempts[i];
        const struct body *const body = &site->bodies[attempt->body];
        if (body->weight == 0 && !body->failed)
            continue;
        struct row row = row_of(site, &attempt->decision);
        /* A failure may have been another site's fault, so it only steers the search away. */
        row.value = body->failed ? floor / 3 : fmax(measured(body), floor);
        row.variance = own_variance(site, &attempt->decision) +
                       (body->failed ? 0.002 : (double)sharers[attempt->body] / body->weight);
        design.attempts[design.count] = attempt;
        design.rows[design.count++] = row;
    }
    design.fit = regression_fit(design.size, design.variances, design.rows, design.count);
    return design;
}

static void believe(const struct site *site, const struct design *design, const double *weights,
                    struct body *body)
{
    const struct row row = row_of(site, &body->decision);
    double predicted = 0;
    for (size_t i = 0; i < row.count; i++)
        predicted += weights[row.features[i]];
    const double own = own_variance(site, &body->decision);
    const double trust = own / (own + 1 / body->weight);
    body->gain = predicted + trust * (measured(body) - predicted);
    body->doubt =
        sqrt(trust / body->weight + (1 - trust) * (1 - trust) *
                                        regression_variance(&design->fit, row.features, row.count));
}

/* One step towards the priors' widths that explain the measurements best. */
static void adapt(struct site *site, const struct design *design, const double *weights)
{
    double explained = 1;
    double determined = 1;
    for (size_t i = 0; i < site->moves.count; i++) {
        struct hunch *const hunch = &site->hunches[i];
        hunch->gain = weights[i];
        hunch->variance = regression_variance(&design->fit, &i, 1);
        const double surprise = (weights[i] - design->means[i]) * (weights[i] - design->means[i]) /
                                design->variances[i];
        const double left = hunch->variance / design->variances[i];
        explained += surprise;
        determined += 1 - left;
        hunch->breadth =
            (prior_strength + hunch->breadth * (surprise + left)) / (prior_strength + 1);
    }
    site->scale = fmin(8, fmax(0.2, site->scale * pow(explained / determined, 0.3)));
}

void surrogate_review(struct site *site)
{
    const uint64_t mark = arena_mark();
    const struct design design = design_of(site);
    const double *const weights =
        regression_means(&design.fit, design.means, design.rows, design.count);
    for (size_t i = 0; i < site->body_count; i++)
        if (site->bodies[i].weight > 0)
            believe(site, &design, weights, &site->bodies[i]);
    adapt(site, &design, weights);
    arena_release(mark);
}

/* Sizes are exact, so they get a regression of their own. */
static const double *growths_of(const struct site *site, struct design *design)
{
    for (size_t i = 0; i < design->size; i++) {
        const bool is_move = i < site->moves.count;
        const double activity = is_move ? site->hunches[i].activity : 1e-3;
        design->means[i] = is_move ? site->moves.items[i].growth * activity : 0;
        design->variances[i] = activity * (0.001 + design->means[i] * design->means[i]);
    }
    for (size_t i = 0; i < design->count; i++) {
        const struct body *const body = &site->bodies[design->attempts[i]->body];
        design->rows[i].value = log(((double)body->size + 1) / ((double)site->bodies[0].size + 1));
        design->rows[i].variance = body->failed ? 100 : 0.002;
    }
    design->fit = regression_fit(design->size, design->variances, design->rows, design->count);
    return regression_means(&design->fit, design->means, design->rows, design->count);
}

double *surrogate_draw(struct site *site, double daring)
{
    double *const worths = arena_alloc(site->moves.count, sizeof *worths);
    const uint64_t mark = arena_mark();
    struct design design = design_of(site);
    const double *const gains =
        regression_means(&design.fit, design.means, design.rows, design.count);
    const double *const deviations = regression_draw(&design.fit, &site->chance);
    const double *const growths = growths_of(site, &design);
    const struct body *const best = &site->bodies[site->best];
    for (size_t i = 0; i < site->moves.count; i++)
        worths[i] = site->share * exp(-best->gain) * (gains[i] + daring * deviations[i]) -
                    site->price * (double)best->size * growths[i];
    arena_release(mark);
    return worths;
}
