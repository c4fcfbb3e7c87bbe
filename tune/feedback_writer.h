/* A tune's measurements, recorded as feedback. A record that cannot be stored stops nothing. */
#ifndef MLCC_TUNE_FEEDBACK_WRITER_H
#define MLCC_TUNE_FEEDBACK_WRITER_H

#include "measure/ab_test.h"
#include "tune/tuner.h"

/* Where a build spends its time, so far. */
void feedback_write_baseline(const struct tuner *tuner, const struct build *build);
/* A duel so far, with the functions whose decisions differ between its sides. */
void feedback_write_trial(const struct tuner *tuner, const struct ab_test *ab_test);
/* The decisions of the build that has won the verdict. */
void feedback_write_tuned(const struct tuner *tuner, const struct build *best);

/* What the program is called in records. */
const char *feedback_program_name(const struct program *program);

#endif
