/* Writes a tune's measurements to the feedback store. A record that cannot be stored is dropped,
 * and the tune goes on. */
#ifndef MLCC_TUNE_FEEDBACK_WRITER_H
#define MLCC_TUNE_FEEDBACK_WRITER_H

#include "measure/ab_test.h"
#include "tune/tuner.h"

/* Writes a baseline record: where the build has spent its time in its runs so far. */
void feedback_write_baseline(const struct tuner *tuner, const struct build *build);
/* Writes a trial record for the test so far, with the functions whose decisions differ between its
 * two builds. */
void feedback_write_trial(const struct tuner *tuner, const struct ab_test *ab_test);
/* Writes a record with the decisions of the build that has passed validation. */
void feedback_write_tuned(const struct tuner *tuner, const struct build *best);

/* The program's name in records: its folder's name, and a hash of that folder's path. */
const char *feedback_program_name(const struct program *program);

/* What another allocator or huge pages did, for the model of links. */
void feedback_write_relink(const struct tuner *tuner, const struct relink_record *measured);

#endif
