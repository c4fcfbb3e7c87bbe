/* Turns samples into the lines of a profile, on the flow graphs that a build has described. Such a
 * profile has counts of branches and calls, and no counters of the compiler's own. */
#ifndef MLCC_PROFILE_SAMPLES_SAMPLED_COUNTS_H
#define MLCC_PROFILE_SAMPLES_SAMPLED_COUNTS_H

#include "profile/counted.h"
#include "profile/samples/line_samples.h"

/* Fills in the functions that have samples. Fails, setting the last error, if none has. */
bool sampled_counts_infer(const struct session *session, enum family family,
                          const struct line_samples *samples, struct counted_functions *functions,
                          struct strings *warnings);

#endif
