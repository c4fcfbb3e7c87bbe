/* What the user wrote on the command line wins over any decision. This module finds the knobs and
 * passes that the user's options have already decided. */
#ifndef MLCC_PREDICT_OPTIONS_USER_OPTIONS_H
#define MLCC_PREDICT_OPTIONS_USER_OPTIONS_H

#include "base/text.h"
#include "predict/options/choices.h"

/* True for each knob and each pass that mlcc must leave as the user has it. */
struct reserved_knobs {
    bool of[KNOB_COUNT];
    bool passes[PASS_COUNT];
};

/* The knobs and passes that the user's command-line options decide. */
struct reserved_knobs knobs_reserved_by(const struct strings *user_options);

/* What GCC's -O3 changes about inlining and cloning, as the options of a file. */
#define GCC_O3_INLINING                                                                            \
    "--param=max-inline-insns-auto=30 --param=max-inline-insns-single=200 "                        \
    "--param=inline-heuristics-hint-percent=600 --param=inline-min-speedup=15 "                    \
    "--param=early-inlining-insns=14 -fipa-cp-clone"

/* The options of the table that a level of GCC's adds to -O2, separated by spaces. `level` is what
 * follows the "-O". */
const char *level_adds(const char *level);
/* The knobs of level_adds(). The model's gains are measured against -O2, so it has nothing to gain
 * from options that the level already turns on. */
struct reserved_knobs knobs_raised_by_level(const char *level);

/* Takes the reserved knobs and passes out of `choices`. Returns whether there were any. */
bool choices_drop_user_options(struct choices *choices, const struct reserved_knobs *reserved);

#endif
