/* What to change about one function: at most one choice for each knob of the allow-list. */
#ifndef MLCC_PREDICT_DECISION_H
#define MLCC_PREDICT_DECISION_H

#include "base/text.h"
#include "predict/knobs.h"

/* A zeroed struct changes nothing. Only the text form is ever stored, so knobs can be reordered. */
struct decision {
    uint8_t of[KNOB_COUNT]; /* 0, or 1 + the index of the choice */
};

/* The knobs that the user's own command already speaks for. */
struct reserved_knobs {
    bool of[KNOB_COUNT];
};

/* Reads options separated by spaces. One that is not on the allow-list is named in the last error.
 */
bool decision_parse(const char *options, struct decision *decision);
struct strings decision_options(const struct decision *decision);
char *decision_to_string(const struct decision *decision);
bool decision_is_empty(const struct decision *decision);

struct reserved_knobs knobs_reserved_by(const struct strings *user_options);
/* The knobs that a level above -O2 has already turned up. Gains are measured from -O2, so for these
 * the model has nothing to add. `level` is what follows the "-O". */
struct reserved_knobs knobs_raised_by_level(const char *level);
/* Drops the choices for reserved knobs. Returns whether there were any. */
bool decision_yield(struct decision *decision, const struct reserved_knobs *reserved);

#endif
