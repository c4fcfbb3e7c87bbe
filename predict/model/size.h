/* Predicts which of the size model's candidates make a function smallest. A candidate is one flag
 * or pass, and a decision a set of them. */
#ifndef MLCC_PREDICT_MODEL_SIZE_H
#define MLCC_PREDICT_MODEL_SIZE_H

#include "predict/model/model.h"
#include "predict/model/prediction.h"

/* The decision to take unseen. Its gain is a share of the function's bytes. */
struct prediction size_predict(const struct size_model *model, const struct features *features);
/* For each candidate, whether that prediction has it. Adds what they should save to `saved`, if
 * given. */
const bool *size_choose(const struct size_model *model, const struct features *features,
                        double *saved);

/* For each candidate, the share by which it should grow the function. */
double *size_expect(const struct size_model *model, const struct features *features);

/* A search that compiles one decision after another, and learns from each. */
struct size_search;

struct size_search *size_search_start(const struct size_model *model,
                                      const struct features *features);
/* The decision that promises most. False if none promises anything. */
bool size_search_next(struct size_search *search, struct choices *choices);
/* `ratio` is the function's size with that decision over its plain size. */
void size_search_tell(struct size_search *search, double ratio);

#endif
