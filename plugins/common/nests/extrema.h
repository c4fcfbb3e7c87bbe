/* A least or greatest value that is sought over both loops ties each lane to the one before. But
 * each lane can seek its own, starting from what was found before the first. It is compared with
 * what the others have found when the lane resumes. That picks the very same element. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_EXTREMA_H
#define MLCC_PLUGINS_COMMON_NESTS_EXTREMA_H

#include "plugins/common/nests/path.h"

struct extremum {
    int outer, inner; /* the two loops' phis */
    int candidate;    /* what an iteration compares with `inner` */
    int result;       /* the one that wins */
};

/* Fails unless `outer`, a phi of the outer loop, is such a value of the path's last loop. */
bool extremum_find(const struct nest *nest, const struct path *path, int outer,
                   struct extremum *extremum);

#endif
