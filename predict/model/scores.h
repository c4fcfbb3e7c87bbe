/* Scores the model's candidates for a function. A candidate is taken where the time that it should
 * save pays for the bytes that it should add, and both depend on how hot the function is likely to
 * be. */
#ifndef MLCC_PREDICT_MODEL_SCORES_H
#define MLCC_PREDICT_MODEL_SCORES_H

#include "predict/model/prediction.h"
#include "predict/model/speed_model.h"

/* A function as the model sees it. `bytes` is its measured or estimated size, and `hotness` is as
 * in predict/model/speed_model.h. */
struct model_input {
    const struct speed_model *model;
    const struct predictor *predictor;
    struct features features;
    struct feature_vector feature_vector;
    bool known[GROUP_COUNT];
    bool has_loop;
    bool is_kernel; /* most of its work is in loops without calls */
    double bytes, hotness;
    double seen_share; /* as given to model_input_make() */
};

/* The predicted effect of each of `count` candidates on one function. */
struct candidate_scores {
    double hotness;
    size_t count;
    const struct choices *decisions;
    float gains[MOST_CANDIDATES];   /* the share of its time that it saves */
    float growths[MOST_CANDIDATES]; /* the share of its bytes that it adds */
};

/* Whether the function has a loop, by the best group of features that is known. Only such functions
 * get a decision of their own. */
bool features_show_loop(const struct features *features);
/* Whether it may have a kernel inside another loop. */
bool features_show_nest(const struct features *features);

/* Prepares a function for prediction. Its source features must be known, and the ELF and IR
 * features are used only if both are. `seen_share` is the share of a program's time that the
 * function was measured to take, or 0. */
struct model_input model_input_make(const struct speed_model *model,
                                    const struct features *features, double seen_share);
/* The share of a typical program's time that the function should take, from 0 to 1. */
double model_input_share(const struct model_input *function);

/* Scores the model's candidates, or none if the function has no loop. */
struct candidate_scores scores_of_function(const struct model_input *function);
/* The index of the candidate that saves most time for its bytes, or the number of candidates if
 * none pays. `size_penalty` is as in `struct predictor`. */
size_t scores_best(const struct candidate_scores *candidate_scores, double size_penalty);

/* The best candidate with its confidence and evidence, or no choices. `price` multiplies the
 * model's own penalty for bytes. */
struct prediction scores_predict(const struct model_input *function, double price);

#endif
