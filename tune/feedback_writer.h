/* A tune's measurements, recorded as feedback. A record that cannot be stored stops nothing. */
#ifndef MLCC_TUNE_FEEDBACK_WRITER_H
#define MLCC_TUNE_FEEDBACK_WRITER_H

#include "tune/ab_test.h"

/* Where a build spends its time, so far. */
void findings_add_profile(const struct lab *lab, const struct build *build);
/* A duel so far, with the functions whose decisions differ between its sides. */
void findings_add_trial(const struct lab *lab, const struct duel *duel);
/* The decisions of the build that has won the verdict. */
void findings_add_tuned(const struct lab *lab, const struct build *best);

/* What the program is called in records. */
const char *findings_name(const struct program *program);

#endif
