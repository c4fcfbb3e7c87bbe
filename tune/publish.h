/* The end of a tune: the only steps that write in the user's tree when the workspace is private.
 * Both close the workspace, and set the last error if they fail. */
#ifndef MLCC_TUNE_PUBLISH_H
#define MLCC_TUNE_PUBLISH_H

#include "tune/tuner.h"

/* Writes the winner's plan and profiles, and builds the tree with them. */
bool publish(struct tuner *tuner, const struct build *best);
/* When nothing has won: brings the tree up to date, as an ordinary build would. */
bool publish_nothing(struct tuner *tuner);

#endif
