#include "train/learners/clusters.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

enum { STARTS = 12, STEPS = 15 };

typedef double centre_list[CLUSTER_COUNT][MOST_CANDIDATES];

/* As in the paper, a response is each speed-up against the function's mean one, and the distance
 * between two is the sum of their differences. */
static double *responses_of(const struct training_set *training_set)
{
    double *const responses =
        arena_alloc(training_set->count * training_set->width, sizeof *responses);
    for (size_t i = 0; i < training_set->count; i++) {
        double *const response = responses + i * training_set->width;
        double mean = 0;
        for (size_t j = 0; j < training_set->width; j++) {
            response[j] = -portable_log(1 - training_set->examples[i].saved[j]);
            mean += response[j] / (double)training_set->width;
        }
        for (size_t j = 0; j < training_set->width; j++)
            response[j] -= mean;
    }
    return responses;
}

/* Sets `*cluster` to the nearest of the first `count` centres, and returns the distance to it. */
static double assign(const double *response, size_t width, centre_list centres, size_t count,
                     uint8_t *cluster)
{
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        double distance = 0;
        for (size_t j = 0; j < width; j++)
            distance += fabs(response[j] - centres[i][j]);
        *cluster = distance < least ? (uint8_t)i : *cluster;
        least = fmin(least, distance);
    }
    return least;
}

/* Each centre is an example, drawn with a chance that grows with its distance from those before. */
static void start(const struct training_set *training_set, const double *responses,
                  uint64_t attempt, centre_list centres, uint8_t *clusters)
{
    for (size_t count = 0; count < CLUSTER_COUNT; count++) {
        double total = 0;
        for (size_t i = 0; i < training_set->count; i++) {
            const double *const response = responses + i * training_set->width;
            const double distance =
                count ? assign(response, training_set->width, centres, count, &clusters[i]) : 1;
            struct hash draw = {training_set->seed, attempt};
            hash_add_number(&draw, i * CLUSTER_COUNT + count);
            total += distance;
            if ((double)draw.low / (double)UINT64_MAX * total <= distance)
                memcpy(centres[count], response, training_set->width * sizeof *response);
        }
    }
}

/* Moves each centre to the mean of its examples. Returns how far they were from the old ones. */
static double step(const struct training_set *training_set, const double *responses,
                   centre_list centres, uint8_t *clusters)
{
    centre_list sums = {{0}};
    double weights[CLUSTER_COUNT] = {0};
    double cost = 0;
    for (size_t i = 0; i < training_set->count; i++) {
        const double *const response = responses + i * training_set->width;
        const double weight = training_set->examples[i].weight;
        cost +=
            weight * assign(response, training_set->width, centres, CLUSTER_COUNT, &clusters[i]);
        weights[clusters[i]] += weight;
        for (size_t j = 0; j < training_set->width; j++)
            sums[clusters[i]][j] += weight * response[j];
    }
    for (size_t i = 0; i < CLUSTER_COUNT; i++)
        for (size_t j = 0; weights[i] > 0 && j < training_set->width; j++)
            centres[i][j] = sums[i][j] / weights[i];
    return cost;
}

const uint8_t *clusters_find(const struct training_set *training_set)
{
    uint8_t *const best = arena_alloc(training_set->count, 1);
    uint8_t *const clusters = arena_alloc(training_set->count, 1);
    const double *const responses = responses_of(training_set);
    double least = INFINITY;
    for (uint64_t attempt = 0; attempt < STARTS; attempt++) {
        centre_list centres = {{0}};
        start(training_set, responses, attempt, centres, clusters);
        double cost = 0;
        for (int i = 0; i < STEPS; i++)
            cost = step(training_set, responses, centres, clusters);
        if (cost < least)
            memcpy(best, clusters, training_set->count);
        least = fmin(least, cost);
    }
    return best;
}

/* The classifier's score for a cluster is how likely a function is to be in it. Small clusters are
 * weighted up, or the large one of functions that respond to nothing would take every function. */
static bool fit_classifier(const struct training_set *training_set, const uint8_t *clusters,
                           struct forest *forest)
{
    const struct boost_params params = {
        .trees = 40, .depth = 4, .rate = 0.15, .least_weight = 2, .feature_share = 0.5};
    double sizes[CLUSTER_COUNT] = {0};
    for (size_t i = 0; i < training_set->count; i++)
        sizes[clusters[i]]++;
    struct boost_rows rows = {0};
    for (size_t cluster = 0; cluster < CLUSTER_COUNT; cluster++) {
        *ARENA_PUSH(rows.indicators, rows.indicator_count) = 1U << cluster;
        for (size_t i = 0; i < training_set->count; i++)
            *ARENA_PUSH(rows.items, rows.count) = (struct boost_row){
                .feature_vector = training_set->examples[i].feature_vector,
                .candidate = (uint8_t)cluster,
                .exposure = 1,
                .target = clusters[i] == cluster,
                .weight = training_set->examples[i].weight *
                          sqrt((double)training_set->count / sizes[clusters[i]]) / CLUSTER_COUNT,
            };
    }
    return forest_grow(&rows, training_set->feature_set, &params, training_set->seed, forest);
}

/* A class's estimates are the means over the functions that the classifier assigns to it, which may
 * differ from the members of its cluster. */
bool clusters_fit(const struct training_set *training_set, struct estimator *estimator)
{
    if (!fit_classifier(training_set, clusters_find(training_set), &estimator->forest))
        return false;
    estimator->class_count = CLUSTER_COUNT;
    estimator->table = arena_alloc(CLUSTER_COUNT * training_set->width, sizeof *estimator->table);
    bool *const among = arena_alloc(CLUSTER_COUNT * training_set->count, sizeof *among);
    for (size_t i = 0; i < training_set->count; i++)
        among[estimator_classify(estimator, &training_set->examples[i].feature_vector) *
                  training_set->count +
              i] = true;
    for (size_t cluster = 0; cluster < CLUSTER_COUNT; cluster++)
        training_set_means(training_set, among + cluster * training_set->count,
                           estimator->table + cluster * training_set->width);
    return true;
}
