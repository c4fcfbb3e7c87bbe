/* Writes a plan's profile in the form that a compiler reads without mlcc, in any checkout. */
#ifndef MLCC_CLI_EJECT_STOCK_PROFILE_H
#define MLCC_CLI_EJECT_STOCK_PROFILE_H

#include "cli/eject/ejection.h"

/* Also adds the flags that make the compiler use it. On failure, sets the last error. */
bool stock_profile_write(struct ejection *ejection);

#endif
