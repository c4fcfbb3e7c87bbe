#ifndef MLCC_PREDICT_MODEL_PREDICTION_H
#define MLCC_PREDICT_MODEL_PREDICTION_H

#include "predict/decision/decision.h"

struct prediction {
    struct choices choices; /* empty unless it is worth its bytes */
    double gain;            /* the share of its own time that the function should save */
    double share;           /* the share of its program's time that it should take */
    double confidence;      /* that the decision helps rather than hurts */
    const char *note;       /* for a person */
    /* What the decision rests on, separated by spaces: the names of features, and of timed
     * functions. Either may be NULL. */
    const char *attribution, *neighbours;
};

#endif
