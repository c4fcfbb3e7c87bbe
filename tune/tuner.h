/* All that one tune knows, and the building of candidates. A step that cannot go on stops the lab:
 * every later step then does nothing and no time is left, so callers need not check each one. */
#ifndef MLCC_TUNE_TUNER_H
#define MLCC_TUNE_TUNER_H

#include "tune/checkpoint.h"
#include "tune/inputs.h"
#include "tune/variant.h"
#include "tune/workload.h"

struct build {
    struct candidate candidate;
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

struct lab {
    const struct tune_request *request;
    struct tune_result *result;
    struct session session;
    struct workspace workspace;
    struct builder builder;
    struct journal journal; /* of the plain build */
    struct inputs inputs;
    struct hash plan_hash; /* of the project's plan when it was last read; zero if there was none */
    struct products products;
    struct program program;
    struct workloads workloads;
    struct memo memo;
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
bool lab_stop(struct lab *lab);
bool lab_has_stopped(const struct lab *lab);
/* The seconds that the search may still spend. */
double lab_time_left(const struct lab *lab);
/* `context` is the lab. */
void lab_show_progress(void *context);
/* Shows a log speed-up over the plain build as the best so far, if it is more surely high. */
void lab_offer_best(struct lab *lab, double gain, double variance);

/* Adds the plain build, which is in the tree. */
void lab_add_plain(struct lab *lab);
/* Never NULL. The same candidate gives the same build. */
struct build *lab_build(struct lab *lab, const struct candidate *candidate);
/* Makes sure that the build's snapshot exists. */
bool lab_fetch(struct lab *lab, struct build *build);
/* Builds a candidate in the workspace, with no snapshot. BUILD_FINAL is for a closed workspace. */
enum build_outcome lab_build_in_tree(struct lab *lab, const struct candidate *candidate,
                                     enum build_kind kind);

#endif
