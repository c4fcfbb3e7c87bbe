#include "train/learners/learners.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/learners/clusters.h"
#include "train/learners/lasso.h"

/* The transductive model of Fursin et al., section 5.2, learns from features and decision together.
 * Theirs tells whether a decision is among the best; these tell how much it saves, to set against
 * its bytes. */
static bool teach_trees(const struct course *course, const struct growing *growing,
                        struct estimator *estimator)
{
    const struct rows rows = course_rows(course, false);
    return forest_grow(&rows, course->sight, growing, course->seed, &estimator->forest);
}

static bool teach_ensemble(const struct course *course, struct estimator *estimator)
{
    const struct growing growing = {
        .trees = 100, .depth = 4, .rate = 0.06, .least_weight = 4, .feature_share = 0.3};
    return teach_trees(course, &growing, estimator);
}

static bool teach_tree(const struct course *course, struct estimator *estimator)
{
    const struct growing growing = {
        .trees = 1, .depth = 4, .rate = 1, .least_weight = 5, .feature_share = 1};
    return teach_trees(course, &growing, estimator);
}

static bool teach_means(const struct course *course, struct estimator *estimator)
{
    estimator->class_count = 1;
    estimator->table = arena_alloc(course->width, sizeof *estimator->table);
    course_means(course, NULL, estimator->table);
    return true;
}

const struct learner learners[LEARNER_COUNT] = {
    {"lasso", "linear in the features that the lasso keeps", lasso_teach},
    {"boosted", "an ensemble of trees over features and decision", teach_ensemble},
    {"tree", "one such tree", teach_tree},
    {"probabilistic", "the mode of the nearest functions' good decisions", NULL},
    {"clusters", "a specialist for each cluster of responses", clusters_teach},
    {"hotness", "what is best on average, where a function looks hot", teach_means},
};

const struct learner *learner_find(const char *name)
{
    struct strings names = {0};
    for (size_t i = 0; i < LEARNER_COUNT; i++) {
        if (string_equal(learners[i].name, name))
            return &learners[i];
        strings_add(&names, learners[i].name);
    }
    error_set("there is no learner '%s'; there are: %s", name, strings_join(&names, ", "));
    return NULL;
}

const struct learner *learner_default(enum family family)
{
    return learner_find(family == FAMILY_GCC ? "lasso" : "probabilistic");
}
