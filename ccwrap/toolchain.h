#ifndef MLCC_CCWRAP_TOOLCHAIN_H
#define MLCC_CCWRAP_TOOLCHAIN_H

#include "ccwrap/call.h"

/* Learns what the compiler is and whether the plugin loads into it, asking it only when the cache
 * has no answer for these exact files. */
enum reason toolchain_find(struct call *call);

#endif
