/* Changes files' times for the length of one build, to make it compile them. */
#ifndef MLCC_MEASURE_BUILD_TIMESTAMPS_H
#define MLCC_MEASURE_BUILD_TIMESTAMPS_H

#include "base/files/undo.h"
#include "measure/workspace/workspace.h"

/* Makes the `newer` files look just edited, and the `older` ones look older than any source. Those
 * of the user's own are entered in the undo log first. `changes` gets the entries that set the
 * times back, for undo_apply(). Fails, changing nothing, if the log cannot be written. */
bool timestamps_change(const struct workspace *workspace, const struct strings *newer,
                       const struct strings *older, struct undo_entries *changes);

#endif
