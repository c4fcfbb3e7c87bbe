/* Shortens a list of options for a person to read. */
#ifndef MLCC_CLI_CHOICES_SUMMARY_H
#define MLCC_CLI_CHOICES_SUMMARY_H

#include "predict/options/choices.h"

/* The options of `choices`, in the arena. Where it has all that GCC's -O3 adds for loops, or for
 * inlining, a few words in brackets stand for those. */
const char *choices_summary(const struct choices *choices);

#endif
