/* The log in which the links of a tune's builds name the files that they left out of LTO, and the
 * others. It is in the folder that TRIAL_FOLDER_VARIABLE names. */
#ifndef MLCC_CACHE_LTO_LOG_H
#define MLCC_CACHE_LTO_LOG_H

#include "base/text.h"

struct lto_omission {
    const char *unit;   /* as in the plan */
    const char *output; /* the base name of what was linked */
    const char *reason;
};

/* Appends one omission to the log in `folder`. Failures are ignored. */
void lto_log_add(const char *folder, const struct lto_omission *omission);

/* The same for a unit that a link did not leave out. */
void lto_log_add_included(const char *folder, const char *unit);

/* The units that some link has included and none has left out, sorted, in the arena. */
struct strings lto_log_included(const char *folder);

/* One sentence for each distinct omission so far, sorted, in the arena. */
struct strings lto_log_read(const char *folder);

#endif
