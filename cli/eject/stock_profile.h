/* Writes a plan's profile in the form that a compiler reads without mlcc, in any checkout. */
#ifndef MLCC_CLI_EJECT_STOCK_PROFILE_H
#define MLCC_CLI_EJECT_STOCK_PROFILE_H

#include "cli/eject/ejection.h"

/* Also adds the flags that the compiler needs for it, other than those with a path. On failure,
 * sets the last error. */
bool stock_profile_write(struct ejection *ejection);

/* The flags that lead to the profile, for compiles that reach its folder by one of these paths.
 * Empty if the compiler cannot look along several. */
struct strings stock_profile_path_flags(enum family family, const struct strings *paths);

#endif
