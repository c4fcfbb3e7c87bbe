/* What a build is optimised for. */
#ifndef MLCC_PREDICT_RULES_OBJECTIVE_H
#define MLCC_PREDICT_RULES_OBJECTIVE_H

#include <stdbool.h>

enum objective {
    OBJECTIVE_SPEED,
    OBJECTIVE_BALANCED,
    OBJECTIVE_SIZE,
    OBJECTIVE_COMPILE_TIME,
    OBJECTIVE_COUNT
};

/* Their spellings in the settings. */
extern const char *const objective_names[OBJECTIVE_COUNT];

static inline bool objective_is_run_time(enum objective objective)
{
    return objective == OBJECTIVE_SPEED || objective == OBJECTIVE_BALANCED;
}

#endif
