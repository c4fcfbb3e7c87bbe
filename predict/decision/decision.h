/* Decisions as people write them, and how they yield to the user's own options. */
#ifndef MLCC_PREDICT_DECISION_DECISION_H
#define MLCC_PREDICT_DECISION_DECISION_H

#include "base/text.h"
#include "predict/decision/choices.h"

/* The knobs and passes that the user's own command already speaks for. */
struct reserved_knobs {
    bool of[KNOB_COUNT];
    bool passes[PASS_COUNT];
};

/* Reads options separated by spaces. One that is not in the table is named in the last error. */
bool choices_parse_in(const struct knob_table *table, const char *options, struct choices *choices);
char *choices_spell(const struct knob_table *table, const struct choices *choices);
struct reserved_knobs knobs_reserved_in(const struct knob_table *table,
                                        const struct strings *user_options);

/* The same for a function's knobs. */
bool choices_parse(const char *options, struct choices *choices);
char *choices_to_string(const struct choices *choices);
struct reserved_knobs knobs_reserved_by(const struct strings *user_options);

/* Adds the choices of `over` to `choices`. Its passes join those on the same side of `stock`. */
void choices_merge(struct choices *choices, const struct choices *over);
/* A decision's text, parted into its flags and the names of its passes. `options` may be NULL. */
void choices_split(const char *options, struct strings *flags, struct strings *passes);

/* How many choices it makes, and by how many two decisions differ. A step of an order is one,
 * and so is a network. */
size_t choices_length(const struct choices *choices);
size_t choices_distance(const struct choices *a, const struct choices *b);
/* The allow-listed options that a level adds to -O2's. `level` is what follows the "-O". */
const char *level_adds(const char *level);
/* Their knobs. Gains are measured from -O2, so for these the model has nothing to add. */
struct reserved_knobs knobs_raised_by_level(const char *level);
/* Drops from a file's decision the profile and LTO. */
void choices_keep_inlining(struct choices *choices);
/* Drops the choices for reserved knobs. Returns whether there were any. */
bool choices_drop_user_options(struct choices *choices, const struct reserved_knobs *reserved);

#endif
