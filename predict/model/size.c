/* The nearest training functions are a weighted sample of how this function may respond. A set of
 * candidates is assumed to grow each of them by the sum of its members' growths. The next set to
 * try is the one with the largest expected improvement on each neighbour's smallest size so far. A
 * measured result then shifts the weight towards the neighbours that predicted it well. */
#include "predict/model/size.h"

#include "predict/model/nearest.h"

#include <math.h>
#include <string.h>

enum { SIZE_NEIGHBOURS = 200, MOST_CHANGES = 12 };

/* In steps of SIZE_STEP: what a candidate must save when no compile checks it; what it must add to
 * the expected improvement when one does; and by how much a neighbour may be wrong and still keep
 * half of its weight. */
static const double least_saving = 0.3, least_improvement = 0.01, tolerance = 8;

struct size_neighbour {
    const int8_t *growths;
    double weight;
    int best_growth; /* its growth under the best of the sets tried */
    int growth;      /* and under the set being put together */
};

struct size_search {
    const struct size_model *model;
    struct size_neighbour neighbours[SIZE_NEIGHBOURS];
    size_t count;
    bool *best, *trying; /* for each candidate */
    double best_ratio;
};

static void normalise(struct size_search *search)
{
    double total = 0;
    for (size_t i = 0; i < search->count; i++)
        total += search->neighbours[i].weight;
    for (size_t i = 0; i < search->count; i++)
        search->neighbours[i].weight /= total;
}

struct size_search *size_search_start(const struct size_model *model,
                                      const struct features *features)
{
    const size_t width = model->candidates.count;
    struct size_search *const search = arena_alloc(1, sizeof *search);
    search->model = model;
    search->best = arena_alloc(width, sizeof *search->best);
    search->trying = arena_alloc(width, sizeof *search->trying);
    search->best_ratio = 1;

    const uint64_t mark = arena_mark();
    const struct feature_vector feature_vector = scaler_transform(&model->scaler, features);
    struct nearest nearest = nearest_of(SIZE_NEIGHBOURS);
    for (size_t i = 0; i < model->count; i++)
        nearest_offer(
            &nearest, i,
            feature_distance(&feature_vector, &model->feature_vectors[i], features->known));
    for (search->count = 0; search->count < nearest.count; search->count++)
        search->neighbours[search->count] = (struct size_neighbour){
            .growths = model->growths + width * nearest.items[search->count].index,
            .weight = 1 / (1.0 + nearest.items[search->count].distance),
        };
    arena_release(mark);
    normalise(search);
    return search;
}

static double expected_growth(const struct size_search *search, size_t candidate)
{
    double growth = 0;
    for (const struct size_neighbour *it = search->neighbours;
         it < search->neighbours + search->count; it++)
        growth += it->weight * it->growths[candidate] * SIZE_STEP;
    return growth;
}

static bool is_worth_taking(double growth)
{
    return growth < -least_saving * SIZE_STEP;
}

double *size_expected_growths(const struct size_model *model, const struct features *features)
{
    double *const growths = arena_alloc(model->candidates.count, sizeof *growths);
    const uint64_t mark = arena_mark();
    const struct size_search *const search = size_search_start(model, features);
    for (size_t i = 0; i < model->candidates.count; i++)
        growths[i] = expected_growth(search, i);
    arena_release(mark);
    return growths;
}

/* A candidate that has left the allow-list is passed over. */
static struct choices choices_of(const struct size_model *model, const bool *chosen)
{
    struct choices all = {0};
    struct choices one;
    for (size_t i = 0; i < model->candidates.count; i++) {
        const char *options = model->candidates.items[i];
        if (chosen[i] && choices_read(SCOPE_FUNCTION, &options, &one) == CHOICES_OK)
            choices_merge(&all, &one);
    }
    return all;
}

const bool *size_choose(const struct size_model *model, const struct features *features,
                        double *saved)
{
    const double *const growths = size_expected_growths(model, features);
    bool *const chosen = arena_alloc(model->candidates.count, sizeof *chosen);
    for (size_t i = 0; i < model->candidates.count; i++) {
        chosen[i] = is_worth_taking(growths[i]);
        if (saved && chosen[i])
            *saved -= growths[i];
    }
    return chosen;
}

struct prediction size_predict(const struct size_model *model, const struct features *features)
{
    struct prediction prediction = {0};
    const uint64_t mark = arena_mark();
    prediction.choices = choices_of(model, size_choose(model, features, &prediction.gain));
    arena_release(mark);
    prediction.note =
        prediction.gain > 0 ? "similar functions got smaller" : "similar functions got no smaller";
    return prediction;
}

/* The expected improvement of the set being put together, if a candidate is added to it (`times` is
 * 1) or removed from it (-1). */
static double expected_improvement(const struct size_search *search, size_t candidate, int times)
{
    double total = 0;
    for (const struct size_neighbour *it = search->neighbours;
         it < search->neighbours + search->count; it++) {
        const int gain = it->best_growth - it->growth - times * it->growths[candidate];
        total += gain > 0 ? it->weight * gain : 0;
    }
    return total;
}

static void toggle(struct size_search *search, size_t candidate)
{
    const int times = search->trying[candidate] ? -1 : 1;
    search->trying[candidate] = times > 0;
    for (size_t i = 0; i < search->count; i++)
        search->neighbours[i].growth += times * search->neighbours[i].growths[candidate];
}

struct choices size_search_first(struct size_search *search)
{
    for (size_t i = 0; i < search->model->candidates.count; i++)
        if (search->trying[i] != is_worth_taking(expected_growth(search, i)))
            toggle(search, i);
    return choices_of(search->model, search->trying);
}

bool size_search_next(struct size_search *search, struct choices *choices)
{
    const size_t width = search->model->candidates.count;
    for (size_t i = 0; i < width; i++)
        if (search->trying[i] != search->best[i])
            toggle(search, i);
    double most = 0;
    for (int changes = 0; changes < MOST_CHANGES; changes++) {
        const double needed = most + least_improvement;
        size_t chosen = width;
        for (size_t i = 0; i < width; i++) {
            const double improvement = expected_improvement(search, i, search->trying[i] ? -1 : 1);
            if (improvement > needed && improvement > most) {
                most = improvement;
                chosen = i;
            }
        }
        if (chosen == width)
            break;
        toggle(search, chosen);
    }
    *choices = choices_of(search->model, search->trying);
    return most > 0;
}

void size_search_report(struct size_search *search, double ratio)
{
    const double growth = (ratio < 2 ? ratio - 1 : 1) / SIZE_STEP;
    for (struct size_neighbour *it = search->neighbours; it < search->neighbours + search->count;
         it++) {
        const double error = (growth - it->growth) / tolerance;
        it->weight /= sqrt(1 + 3 * error * error);
        it->best_growth = it->growth < it->best_growth ? it->growth : it->best_growth;
    }
    normalise(search);
    if (ratio < search->best_ratio) {
        search->best_ratio = ratio;
        memcpy(search->best, search->trying, search->model->candidates.count);
    }
}
