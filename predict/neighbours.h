/* Prediction from the nearest training functions. */
#ifndef MLCC_PREDICT_NEIGHBOURS_H
#define MLCC_PREDICT_NEIGHBOURS_H

#include "predict/decision.h"
#include "predict/model.h"

struct prediction {
    struct decision decision; /* empty unless it is worth its bytes */
    double gain;              /* the share of its own time that the function should save */
    double share;             /* the share of its program's time that it should take */
    const char *note;         /* the grounds, for a person */
};

/* The model is trained on, and asked about, only functions for which this holds. */
bool features_show_loop(const struct features *features);

/* The source features must be known; the others are used if they are. No choice is made for
 * the `settled` knobs, which may be NULL. */
struct prediction model_predict(const struct model *model, const struct features *features,
                                const struct reserved_knobs *settled);

/* The same, before the bytes are counted. */
struct prediction model_predict_at_any_price(const struct model *model,
                                             const struct features *features,
                                             const struct reserved_knobs *settled);
/* Whether saving this share of a program's time is worth growing a function by `added` bytes. */
bool model_pays_for(const struct model *model, double saved, double bytes, double added);

/* The share of its program's time that a function with a loop should take. */
double model_share(const struct model *model, const struct features *features);

/* What the nearest training functions say of every choice, whether or not it is worth making. */
void model_expect(const struct model *model, const struct features *features,
                  struct effect effects[KNOB_COUNT][KNOB_MOST_CHOICES]);

#endif
