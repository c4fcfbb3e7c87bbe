/* The allow-list: every option that mlcc may ever set. None touches floating point, aliasing,
 * overflow, the ABI, the instruction set or hardening. Depends on nothing: the plugin uses it too.
 */
#ifndef MLCC_PREDICT_KNOBS_H
#define MLCC_PREDICT_KNOBS_H

#include <stdbool.h>
#include <stddef.h>

enum { KNOB_COUNT = 88, FILE_KNOB_COUNT = 13, KNOB_MOST_CHOICES = 4 };

struct knob {
    /* Spelt as on GCC's command line. Unused ones are NULL. */
    const char *choices[KNOB_MOST_CHOICES];
    /* How many of the first choices differ from what -O2 does. Collections draw from these. */
    unsigned char departures;
    /* Whether its first choice can leave dead code in place, and with it a call to a function that
     * is defined nowhere. */
    bool keeps_dead_code;
    /* Space-separated names of other options that also speak for this one when the user gives them,
     * as "tree-vectorize" does for -ftree-loop-vectorize. */
    const char *overruled_by;
};

/* These act on one function after inlining. */
extern const struct knob knobs[KNOB_COUNT];
/* These act on a whole file, and come only from a plan. */
extern const struct knob file_knobs[FILE_KNOB_COUNT];

enum { KNOB_SMALL = KNOB_COUNT - 1, KNOB_ALIGN_FUNCTION = KNOB_COUNT - 2 };
enum { FILE_KNOB_PROFILE, FILE_KNOB_LTO, FILE_KNOB_FIRST_INLINING };

struct knob_table {
    const struct knob *knobs;
    size_t count;
};

extern const struct knob_table function_knob_table, file_knob_table;

/* Finds an exact spelling, `length` bytes long. */
bool knob_find(const struct knob_table *table, const char *option, size_t length, size_t *knob,
               size_t *choice);

/* Where the bare name starts in "-fNAME", "-fno-NAME", "-fNAME=V" or "--param=NAME=V", and its
 * length. NULL for any other option. */
const char *knob_option_name(const char *option, size_t *length);

#endif
