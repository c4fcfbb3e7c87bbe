/* Runs one workload once on each of two builds, and gives the result in the form that the
 * checkpoint keeps. */
#ifndef MLCC_MEASURE_TIMED_PAIR_H
#define MLCC_MEASURE_TIMED_PAIR_H

#include "measure/engine.h"

struct pair_request {
    struct build *sides[2]; /* the reference, then the challenger */
    size_t workload;
    size_t first; /* the side that starts first */
    bool sampled;
    bool alone; /* run the two sides in turn, even if they could be paired */
};

/* One side of a result. With a metric, the challenger's time and samples are those that it would
 * have needed for the reference's work. */
struct pair_side {
    double seconds, score, sample_total;
};

struct pair_result {
    const char *outcome; /* as in a trial's record */
    const char *failure; /* the challenger's, or NULL; nothing below is set then */
    double duration;     /* the seconds that running the pair took */
    struct pair_side sides[2];
};

/* Takes the result from the checkpoint, or from timed_pairs_overlap(), or else runs the pair. Adds
 * each function's samples, times `weight`, to `samples`, which has an array for each side. Returns
 * false if the engine has stopped. */
bool timed_pair_get(struct engine *engine, const struct pair_request *request, double weight,
                    double *const samples[2], struct pair_result *result);

/* Does what engine_build() does, and meanwhile runs these pairs in another process. The method must
 * allow that. The caller then asks for them in the same order. */
struct build *timed_pairs_overlap(struct engine *engine, const struct pair_request *requests,
                                  size_t count, const struct variant *variant);

#endif
