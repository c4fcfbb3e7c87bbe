/* All that one tune knows, and the building of candidates. A step that cannot go on stops the lab:
 * every later step then does nothing and no time is left, so callers need not check each one. */
#ifndef MLCC_MEASURE_ENGINE_H
#define MLCC_MEASURE_ENGINE_H

#include "measure/checkpoint.h"
#include "measure/build/inputs.h"
#include "measure/build/variant.h"
#include "measure/workload.h"

struct build {
    struct variant variant;
    struct hash key;
    const char *failure; /* why it is never chosen, or NULL */
    double cost;         /* seconds */
    struct hash code;
    uint64_t size;
    uint64_t *sizes, *codes; /* for each function */
    /* From all its runs. */
    double *samples; /* for each function */
    double sample_total;

    const char *snapshot;
    uint64_t last_use; /* 0 while its snapshot does not exist */
};

struct tuner {
    const struct tune_request *request;
    struct tune_result *result;
    struct session session;
    struct workspace workspace;
    struct builder builder;
    struct trial_log trial_log; /* of the plain build */
    struct inputs inputs;
    struct hash plan_hash; /* of the project's plan when it was last read; zero if there was none */
    struct artifacts artifacts;
    struct program program;
    struct workloads workloads;
    struct checkpoint checkpoint;
    const struct model *model; /* or NULL */
    bool *used;                /* for each linked product */
    bool for_size;

    struct build **builds; /* the first is the plain one */
    size_t build_count;
    size_t most_snapshots;
    uint64_t uses;
    struct hash *demands; /* for each unit, those that its object in the tree was built for */
    struct hash profile;  /* of the training's results */

    double budget;     /* seconds */
    double reserve;    /* seconds of the budget that the search must leave */
    double whole_cost; /* seconds to build everything */
    double pair_cost;  /* and to run all workloads on both sides */
    double noise;      /* the variance of such a pair's log ratio */
    struct tune_progress progress;
    struct text error; /* why it stopped */
};

/* Keeps the last error, unless it has stopped before. Returns false. */
bool tuner_stop(struct tuner *tuner);
bool tuner_has_stopped(const struct tuner *tuner);
/* The seconds that the search may still spend. */
double tuner_time_left(const struct tuner *tuner);
/* `context` is the lab. */
void tuner_show_progress(void *context);
/* Shows a log speed-up over the plain build as the best so far, if it is more surely high. */
void tuner_offer_best(struct tuner *tuner, double gain, double variance);

/* Adds the plain build, which is in the tree. */
void tuner_add_plain(struct tuner *tuner);
/* Never NULL. The same candidate gives the same build. */
struct build *tuner_build(struct tuner *tuner, const struct variant *variant);
/* Makes sure that the build's snapshot exists. */
bool tuner_fetch(struct tuner *tuner, struct build *build);
/* Builds a candidate in the workspace, with no snapshot. BUILD_FINAL is for a closed workspace. */
enum build_outcome tuner_build_in_tree(struct tuner *tuner, const struct variant *variant,
                                       enum build_kind kind);

#endif
