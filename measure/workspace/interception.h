/* Puts mlcc behind the compilers of a build that was not set up for it. Both functions add to a
 * list of changes to the build's environment, as in struct child. */
#ifndef MLCC_MEASURE_WORKSPACE_INTERCEPTION_H
#define MLCC_MEASURE_WORKSPACE_INTERCEPTION_H

#include "base/text.h"

/* Puts links that are named like the compilers at the front of PATH, and preloads the library that
 * catches those that are named by a full path. The links are made in the `state` folder. On
 * failure, sets the last error. */
bool interception_prepare(const char *state, struct strings *environment);

/* Sets CC and CXX to mlcc, in front of any compilers that they name. */
void interception_set_compilers(struct strings *environment);

#endif
