#include "train/nests/learners.h"

#include "base/arena.h"
#include "train/learners/lasso.h"
#include "train/neat/population.h"

#include <math.h>

const struct nest_learner nest_learners[] = {{"lasso", false, false},
                                             {"lasso for each cluster", false, true},
                                             {"NEAT", true, false},
                                             {"NEAT for each cluster", true, true}};

/* In the units of a gain. A loss counts three times, since nobody asked for the change. The price
 * of the bytes is for four registers' worth of code, and grows with its width. */
static const double loss_weight = 3, price_of_bytes = 0.1, link_penalty = 0.0004;

/* The clusters' networks are joined into one, so they share its links. */
enum { LINKS_FOR_CLUSTER = MOST_LINKS / NEST_CLUSTER_ALL, POPULATION = 120, GENERATIONS = 250 };

static double merit_of(const struct way_effect *effect)
{
    const int16_t *const inputs = effect->way.inputs.of;
    const bool is_wide = effect->way.cluster == NEST_CLUSTER_TILE ? inputs[NEST_FACT_TILE_4]
                                                                  : inputs[NEST_FACT_WIDTH_8];
    const double bytes = is_wide ? 1.5 : inputs[NEST_FACT_WIDTH_2] ? 0.75 : 1;
    return effect->gain * (effect->gain < 0 ? loss_weight : 1) - price_of_bytes * bytes;
}

static const struct way_effect *way_taken(const struct network *network,
                                          const struct measured_nest *nest)
{
    const struct way_effect *taken = NULL;
    double most = 0;
    for (const struct way_effect *it = nest->effects; it < nest->effects + nest->count; it++) {
        const double score = !network                             ? merit_of(it)
                             : network->count > 0 || it->is_usual ? nest_score(network, &it->way)
                                                                  : 0;
        if (score > most) {
            most = score;
            taken = it;
        }
    }
    return taken;
}

struct nest_outcome nest_outcome_of(const struct network *network,
                                    const struct measured_nests *nests)
{
    const double slower = log2(0.95);
    struct nest_outcome outcome = {0};
    double gain = 0;
    for (size_t i = 0; i < nests->count; i++) {
        const struct way_effect *const taken = way_taken(network, &nests->items[i]);
        if (!taken)
            continue;
        gain += taken->gain / (double)nests->count;
        outcome.slower_share += (taken->gain < slower) / (double)nests->count;
        outcome.merit += merit_of(taken) / (double)nests->count;
    }
    outcome.speed_up = exp2(gain);
    return outcome;
}

static struct measured_nests nests_of(const struct measured_nests *all, enum nest_cluster cluster)
{
    struct measured_nests some = {0};
    for (size_t i = 0; i < all->count; i++)
        if (cluster == NEST_CLUSTER_ALL || all->items[i].effects[0].way.cluster == cluster)
            *ARENA_PUSH(some.items, some.count) = all->items[i];
    return some;
}

static void add_link(struct network *network, size_t input, enum nest_cluster cluster,
                     double weight)
{
    const double steps = fmax(-INT8_MAX, fmin(INT8_MAX, round(weight * WEIGHT_ONE)));
    if (steps != 0)
        network->links[network->count++] =
            (struct network_link){(uint8_t)input, (uint8_t)(FIRST_OUTPUT + cluster), (int8_t)steps};
}

/* Regresses what the estimate's score leaves unexplained. Sets a bit in `ignored` for each input
 * that the lasso does without. */
static struct network fit_lasso(const struct measured_nests *nests, enum nest_cluster cluster,
                                uint64_t *ignored)
{
    size_t rows = 0;
    for (size_t i = 0; i < nests->count; i++)
        rows += nests->items[i].count;
    const struct lasso_data data = lasso_data_make(rows, NEST_FACT_COUNT, 1);
    double bias = 0;
    size_t row = 0;
    for (const struct measured_nest *nest = nests->items; nest < nests->items + nests->count;
         nest++) {
        for (const struct way_effect *it = nest->effects; it < nest->effects + nest->count;
             it++, row++) {
            data.weights[row] = 1;
            data.responses[row] =
                merit_of(it) -
                (double)nest_score(&(const struct network){0}, &it->way) / SIGNAL_ONE;
            bias += data.responses[row] / (double)rows;
            for (size_t i = 1; i < NEST_FACT_COUNT; i++)
                data.features[row * NEST_FACT_COUNT + i] =
                    (double)it->way.inputs.of[i] / SIGNAL_ONE;
        }
    }
    for (row = 0; row < rows; row++)
        data.responses[row] -= bias;
    const struct lasso_model model = rows > 0 ? lasso_select(&data) : (struct lasso_model){0};
    struct network network = {0};
    /* The widths are what tells a nest's ways apart, so they stay open to evolution. */
    *ignored = ((UINT64_C(1) << NEST_FACT_COUNT) - 1) &
               ~(uint64_t)(1 | 1 << NEST_FACT_VECTORS | 1 << NEST_FACT_WIDTH_2 |
                           1 << NEST_FACT_WIDTH_8 | 1 << NEST_FACT_TILE_4);
    for (const struct kept_feature *it = model.kept; it < model.kept + model.count; it++) {
        *ignored &= ~(UINT64_C(1) << it->feature);
        if (cluster != NEST_CLUSTER_ALL && network.count + 1 == LINKS_FOR_CLUSTER)
            continue;
        add_link(&network, it->feature, cluster, it->slopes[0]);
        bias -= it->slopes[0] * it->mean;
    }
    add_link(&network, 0, cluster, bias);
    return network;
}

static struct network evolve_from(const struct network *ancestor, uint64_t ignored,
                                  const struct measured_nests *nests, enum nest_cluster cluster,
                                  uint64_t seed)
{
    const uint64_t mark = arena_mark();
    struct population population = population_create(&(const struct population_options){
        POPULATION, NEST_FACT_COUNT, UINT64_C(1) << cluster, true, ancestor, {seed, cluster}});
    population_ignore_inputs(&population, ignored);
    const unsigned most_links = cluster == NEST_CLUSTER_ALL ? MOST_LINKS : LINKS_FOR_CLUSTER;
    for (unsigned generation = 0; generation < GENERATIONS; generation++) {
        if (generation > 0)
            population_advance(&population);
        for (struct organism *it = population.organisms;
             it < population.organisms + population.size; it++)
            it->fitness =
                it->network.count == 0 || it->network.count > most_links
                    ? -INFINITY
                    : nest_outcome_of(&it->network, nests).merit - link_penalty * it->network.count;
    }
    const struct network best = population_best(&population)->network;
    arena_release(mark);
    return best;
}

/* Appends `part`, with its hidden nodes after those that `whole` has. */
static void join(struct network *whole, const struct network *part)
{
    uint8_t hidden = 0;
    for (size_t i = 0; i < whole->count; i++)
        if (whole->links[i].to >= FIRST_HIDDEN + hidden)
            hidden = (uint8_t)(whole->links[i].to + 1 - FIRST_HIDDEN);
    for (size_t i = 0; i < part->count; i++) {
        struct network_link link = part->links[i];
        link.from = (uint8_t)(link.from + (link.from >= FIRST_HIDDEN ? hidden : 0));
        link.to = (uint8_t)(link.to + (link.to >= FIRST_HIDDEN ? hidden : 0));
        whole->links[whole->count++] = link;
    }
}

struct network nest_learner_fit(const struct nest_learner *learner,
                                const struct measured_nests *nests, uint64_t seed)
{
    struct network whole = {0};
    for (enum nest_cluster cluster = 0; cluster < NEST_CLUSTER_COUNT; cluster++) {
        if (learner->has_clusters == (cluster == NEST_CLUSTER_ALL))
            continue;
        const struct measured_nests own = nests_of(nests, cluster);
        uint64_t ignored;
        struct network part = fit_lasso(&own, cluster, &ignored);
        if (learner->is_evolved && own.count > 0)
            part = evolve_from(&part, ignored, &own, cluster, seed);
        join(&whole, &part);
    }
    return whole;
}
