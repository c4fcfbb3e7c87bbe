/* What the rules and the model answer for one function, under any objective. */
#ifndef MLCC_PREDICT_MODEL_PREDICTION_H
#define MLCC_PREDICT_MODEL_PREDICTION_H

#include "predict/options/decision.h"

struct prediction {
    struct choices choices; /* empty if nothing is expected to be worth its cost */
    bool learnt;            /* the model chose some of them; otherwise all are from a rule */
    double gain;            /* the share of its own time that the function should save */
    double share;           /* the share of its program's time that it should take */
    double confidence;      /* from 0 to 1, that the choices help rather than hurt */
    const char *note;       /* for a person */
    /* The evidence, as names separated by spaces: the features that mattered most, and the most
     * similar training functions. Either may be NULL. */
    const char *attribution, *neighbours;
};

#endif
