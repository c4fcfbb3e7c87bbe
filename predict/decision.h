/* What to change about one function or file: at most one choice for each knob of the allow-list. */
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

/* Reads options separated by spaces. One that is not in the table is named in the last error. */
bool decision_read(const struct knob_table *table, const char *options, struct decision *decision);
char *decision_spell(const struct knob_table *table, const struct decision *decision);
struct reserved_knobs knobs_reserved_in(const struct knob_table *table,
                                        const struct strings *user_options);

/* The same for a function's knobs. */
bool decision_parse(const char *options, struct decision *decision);
char *decision_to_string(const struct decision *decision);
struct reserved_knobs knobs_reserved_by(const struct strings *user_options);

bool decision_is_empty(const struct decision *decision);
/* How many choices it makes, and on how many knobs two decisions differ. */
size_t decision_length(const struct decision *decision);
size_t decision_distance(const struct decision *a, const struct decision *b);
/* The allow-listed options that a level adds to -O2's. `level` is what follows the "-O". */
const char *level_adds(const char *level);
/* Their knobs. Gains are measured from -O2, so for these the model has nothing to add. */
struct reserved_knobs knobs_raised_by_level(const char *level);
/* Drops the choices for reserved knobs. Returns whether there were any. */
bool decision_yield(struct decision *decision, const struct reserved_knobs *reserved);

#endif
