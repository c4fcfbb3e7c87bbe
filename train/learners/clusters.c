#include "train/learners/clusters.h"

#include "base/arena.h"

#include <math.h>
#include <string.h>

enum { STARTS = 12, STEPS = 15 };

typedef double centre_list[CLUSTER_COUNT][MOST_CANDIDATES];

/* As in the paper, a response is each speed-up against the function's mean one, and the distance
 * between two is the sum of their differences. */
static double *responses_of(const struct course *course)
{
    double *const responses = arena_alloc(course->count * course->width, sizeof *responses);
    for (size_t i = 0; i < course->count; i++) {
        double *const response = responses + i * course->width;
        double mean = 0;
        for (size_t j = 0; j < course->width; j++) {
            response[j] = -portable_log(1 - course->examples[i].saved[j]);
            mean += response[j] / (double)course->width;
        }
        for (size_t j = 0; j < course->width; j++)
            response[j] -= mean;
    }
    return responses;
}

/* The distance to the nearest of the first `count` centres. */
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
static void start(const struct course *course, const double *responses, uint64_t attempt,
                  centre_list centres, uint8_t *clusters)
{
    for (size_t count = 0; count < CLUSTER_COUNT; count++) {
        double total = 0;
        for (size_t i = 0; i < course->count; i++) {
            const double *const response = responses + i * course->width;
            const double chance =
                count ? assign(response, course->width, centres, count, &clusters[i]) : 1;
            struct hash draw = {course->seed, attempt};
            hash_add_number(&draw, i * CLUSTER_COUNT + count);
            total += chance;
            if ((double)draw.low / (double)UINT64_MAX * total <= chance)
                memcpy(centres[count], response, course->width * sizeof *response);
        }
    }
}

/* Moves each centre to the mean of its examples. Returns how far they were from the old ones. */
static double step(const struct course *course, const double *responses, centre_list centres,
                   uint8_t *clusters)
{
    centre_list sums = {{0}};
    double weights[CLUSTER_COUNT] = {0};
    double cost = 0;
    for (size_t i = 0; i < course->count; i++) {
        const double *const response = responses + i * course->width;
        const double weight = course->examples[i].weight;
        cost += weight * assign(response, course->width, centres, CLUSTER_COUNT, &clusters[i]);
        weights[clusters[i]] += weight;
        for (size_t j = 0; j < course->width; j++)
            sums[clusters[i]][j] += weight * response[j];
    }
    for (size_t i = 0; i < CLUSTER_COUNT; i++)
        for (size_t j = 0; weights[i] > 0 && j < course->width; j++)
            centres[i][j] = sums[i][j] / weights[i];
    return cost;
}

const uint8_t *clusters_find(const struct course *course)
{
    uint8_t *const best = arena_alloc(course->count, 1);
    uint8_t *const clusters = arena_alloc(course->count, 1);
    const double *const responses = responses_of(course);
    double least = INFINITY;
    for (uint64_t attempt = 0; attempt < STARTS; attempt++) {
        centre_list centres = {{0}};
        start(course, responses, attempt, centres, clusters);
        double cost = 0;
        for (int i = 0; i < STEPS; i++)
            cost = step(course, responses, centres, clusters);
        if (cost < least)
            memcpy(best, clusters, course->count);
        least = fmin(least, cost);
    }
    return best;
}

/* Its score for a cluster is how likely a function is to be in it. Each cluster counts alike, or
 * the large one of functions that respond to nothing would take them all. */
static bool teach_classifier(const struct course *course, const uint8_t *clusters,
                             struct forest *forest)
{
    const struct growing growing = {
        .trees = 40, .depth = 4, .rate = 0.15, .least_weight = 2, .feature_share = 0.5};
    double sizes[CLUSTER_COUNT] = {0};
    for (size_t i = 0; i < course->count; i++)
        sizes[clusters[i]]++;
    struct rows rows = {0};
    for (size_t cluster = 0; cluster < CLUSTER_COUNT; cluster++) {
        *ARENA_PUSH(rows.questions, rows.question_count) = 1U << cluster;
        for (size_t i = 0; i < course->count; i++)
            *ARENA_PUSH(rows.items, rows.count) = (struct row){
                .point = course->examples[i].point,
                .candidate = (uint8_t)cluster,
                .exposure = 1,
                .target = clusters[i] == cluster,
                .weight = course->examples[i].weight *
                          sqrt((double)course->count / sizes[clusters[i]]) / CLUSTER_COUNT,
            };
    }
    return forest_grow(&rows, course->sight, &growing, course->seed, forest);
}

/* A specialist learns from the functions that the classifier gives it, not from its cluster. */
bool clusters_teach(const struct course *course, struct estimator *estimator)
{
    if (!teach_classifier(course, clusters_find(course), &estimator->forest))
        return false;
    estimator->class_count = CLUSTER_COUNT;
    estimator->table = arena_alloc(CLUSTER_COUNT * course->width, sizeof *estimator->table);
    bool *const among = arena_alloc(CLUSTER_COUNT * course->count, sizeof *among);
    for (size_t i = 0; i < course->count; i++)
        among[estimator_classify(estimator, &course->examples[i].point) * course->count + i] = true;
    for (size_t cluster = 0; cluster < CLUSTER_COUNT; cluster++)
        course_means(course, among + cluster * course->count,
                     estimator->table + cluster * course->width);
    return true;
}
