/* The table of stages in a tune's result: what became of each, and the builds and time that it
 * took. */
#ifndef MLCC_TUNE_STAGE_RESULTS_H
#define MLCC_TUNE_STAGE_RESULTS_H

#include "tune/tuner.h"

/* Makes this the current stage, which builds and time count towards. It gets a row if it has none.
 */
void stage_enter(struct tuner *tuner, const char *name);

/* Adds the builds and the time since the last such call to the current stage. */
void stage_leave(struct tuner *tuner);

/* The current stage's row, which is valid until the next stage_enter(). */
struct tune_stage *stage_current(const struct tuner *tuner);

/* Says why the current stage was not tried, or why nothing came of it. */
void stage_note(struct tuner *tuner, const char *note);

/* Marks the named stage as dropped, if it had been kept. */
void stage_withdraw(struct tuner *tuner, const char *name, const char *note);

/* Lists a build that the current stage has run. `size` is its code's, in bytes. `gain` is the log
 * of its speed-up over the plain build. */
void stage_add_candidate(const struct tuner *tuner, double size, double gain, bool won);

#endif
