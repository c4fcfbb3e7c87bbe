/* Predicts which of the size model's candidates make a function smallest. A candidate is one flag
 * or pass, and a decision a set of them. */
#ifndef MLCC_PREDICT_MODEL_SIZE_H
#define MLCC_PREDICT_MODEL_SIZE_H

#include "predict/model/model.h"
#include "predict/model/prediction.h"

/* The choices to apply when no compile of a candidate can check them. The prediction's `gain` is
 * the share of the function's bytes that they should save. */
struct prediction size_predict(const struct size_model *model, const struct features *features);
/* Returns an array in the arena that says, for each candidate, whether size_predict() takes it.
 * Unless `saved` is NULL, adds to it the share of the bytes that they should save. */
const bool *size_choose(const struct size_model *model, const struct features *features,
                        double *saved);

/* Returns an array in the arena with the share by which each candidate should grow the function. */
double *size_expected_growths(const struct size_model *model, const struct features *features);

/* A search that learns from compiles of candidates. It lives in the arena. Call size_search_next(),
 * compile with its choices, report the result to size_search_report(), and repeat. */
struct size_search;

struct size_search *size_search_start(const struct size_model *model,
                                      const struct features *features);
/* Returns the choices that size_predict() gives, as the next to try. */
struct choices size_search_first(struct size_search *search);
/* Sets `choices` to the set with the largest expected improvement. False if no set is expected to
 * improve on those tried. */
bool size_search_next(struct size_search *search, struct choices *choices);
/* Reports the result for the latest choices. `ratio` is the function's size with them over its
 * plain size. */
void size_search_report(struct size_search *search, double ratio);

#endif
