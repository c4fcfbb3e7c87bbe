/* Counts the sources that a running build has compiled, from its trial log. */
#ifndef MLCC_PROFILE_BUILD_PROGRESS_H
#define MLCC_PROFILE_BUILD_PROGRESS_H

#include "measure/workspace/session.h"

/* Starts zeroed. */
struct build_progress {
    bool is_building; /* for the caller */
    uint64_t bytes_read;
    size_t compiled;
};

/* Reads only what is new. A later build starts the count again. */
size_t build_progress_read(struct build_progress *progress, const struct session *session);

#endif
