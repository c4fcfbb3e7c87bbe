/* Prediction for speed. A decision is taken where the time that it should save pays for the bytes
 * that it should add, and both depend on how hot the function is likely to be. */
#ifndef MLCC_PREDICT_MODEL_SPEED_H
#define MLCC_PREDICT_MODEL_SPEED_H

#include "predict/model/prediction.h"
#include "predict/model/speed_model.h"

/* A function as the model sees it. */
struct model_input {
    const struct speed_model *model;
    const struct predictor *predictor;
    struct feature_vector feature_vector;
    bool known[GROUP_COUNT];
    bool has_loop;
    bool is_kernel; /* most of its work is in loops without calls */
    double bytes, hotness;
};

/* What each of some decisions should do to one function, or to the functions of a file. */
struct candidate_scores {
    double hotness, bytes;
    size_t count;
    const struct choices *decisions;
    float gains[MOST_CANDIDATES];   /* the share of its time that it saves */
    float growths[MOST_CANDIDATES]; /* the share of its bytes that it adds */
};

/* Only functions for which this holds get a decision of their own. */
bool features_show_loop(const struct features *features);

/* The source features must be known; the others are used if they all are. `seen_share` is the
 * share of a program's time that the function was seen to take, or 0. */
struct model_input speed_input(const struct speed_model *model, const struct features *features,
                               double seen_share);
double model_input_share(const struct model_input *function);

/* The gains are beyond those of the `settled` knobs, which may be NULL. */
struct candidate_scores speed_scores(const struct model_input *function,
                                     const struct reserved_knobs *reserved);
/* Adds a function's part to the outlook for its file's inlining, which starts zeroed. */
void speed_scores_add_to_file(const struct model_input *function, struct candidate_scores *file);

/* What a candidate is worth at a price if it grows the code by `growth`; above 0 if it pays. */
double scores_utility(const struct candidate_scores *candidate_scores, size_t candidate,
                      double growth, double size_penalty);
/* The candidate that is worth most, or the count if none pays. */
size_t scores_best(const struct candidate_scores *candidate_scores, double size_penalty);

/* The prediction that takes that candidate, or none, with its grounds. */
struct prediction speed_conclude(const struct model_input *function,
                                 const struct candidate_scores *candidate_scores, size_t candidate,
                                 const struct reserved_knobs *reserved);
/* The three steps in one. */
struct prediction speed_predict(const struct model_input *function,
                                const struct reserved_knobs *reserved);

#endif
