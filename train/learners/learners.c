#include "train/learners/learners.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/learners/clusters.h"
#include "train/learners/lasso_learner.h"

/* The transductive model of Fursin et al., section 5.2, learns from features and decision together.
 * Theirs tells whether a decision is among the best; these tell how much it saves, to set against
 * its bytes. */
static bool fit_trees(const struct training_set *training_set, const struct boost_params *params,
                      struct estimator *estimator)
{
    const struct boost_rows rows = training_set_rows(training_set, false);
    return forest_grow(&rows, training_set->feature_set, params, training_set->seed,
                       &estimator->forest);
}

static bool fit_ensemble(const struct training_set *training_set, struct estimator *estimator)
{
    const struct boost_params params = {
        .trees = 100, .depth = 4, .rate = 0.06, .least_weight = 4, .feature_share = 0.3};
    return fit_trees(training_set, &params, estimator);
}

static bool fit_tree(const struct training_set *training_set, struct estimator *estimator)
{
    const struct boost_params params = {
        .trees = 1, .depth = 4, .rate = 1, .least_weight = 5, .feature_share = 1};
    return fit_trees(training_set, &params, estimator);
}

static bool fit_means(const struct training_set *training_set, struct estimator *estimator)
{
    estimator->class_count = 1;
    estimator->table = arena_alloc(training_set->width, sizeof *estimator->table);
    training_set_means(training_set, NULL, estimator->table);
    return true;
}

const struct learner learners[] = {
    {"lasso", "linear in the features that the lasso keeps", lasso_learner_fit},
    {"boosted", "an ensemble of trees over features and decision", fit_ensemble},
    {"tree", "one such tree", fit_tree},
    {"probabilistic", "the mode of the nearest functions' good decisions", NULL},
    {"clusters", "separate estimates for each cluster of responses", clusters_fit},
    {"hotness", "what is best on average, where a function looks hot", fit_means},
};

const size_t learner_count = COUNT_OF(learners);
_Static_assert(COUNT_OF(learners) <= MOST_LEARNERS, "raise MOST_LEARNERS");

const struct learner *learner_find(const char *name)
{
    struct strings names = {0};
    for (size_t i = 0; i < learner_count; i++) {
        if (string_equal(learners[i].name, name))
            return &learners[i];
        strings_add(&names, learners[i].name);
    }
    error_set("there is no learner '%s'; there are: %s", name, strings_join(&names, ", "));
    return NULL;
}

const struct learner *learner_default(enum family family, enum base_level base)
{
    if (base == BASE_O3)
        return learner_find("clusters");
    return learner_find(family == FAMILY_GCC ? "lasso" : "probabilistic");
}
