/* Makes the binary file that Clang reads from the text of a profile, once for each version of that.
 */
#ifndef MLCC_CCWRAP_DECIDE_CLANG_PROFILE_H
#define MLCC_CCWRAP_DECIDE_CLANG_PROFILE_H

#include "ccwrap/call.h"
#include "predict/profile_format/profile_table.h"

/* Returns its path, or NULL with the last error set. `contents` is the hash of the file of counts.
 */
const char *clang_profile_binary(const struct call *call, const char *stem,
                                 const struct profile_table *counts, struct hash contents);

#endif
