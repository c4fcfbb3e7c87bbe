/* Identifies the real compiler, and finds the plugin for it. */
#ifndef MLCC_CCWRAP_TOOLCHAIN_H
#define MLCC_CCWRAP_TOOLCHAIN_H

#include "ccwrap/call.h"

/* Fills in `call->toolchain`. Runs the compiler only if the cache has no entry for these exact
 * compiler and plugin files. Returns REASON_NONE, or why mlcc cannot work with this compiler or
 * with these options of it. */
enum reason toolchain_find(struct call *call);

#endif
