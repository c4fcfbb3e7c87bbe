/* A partial build optimises only the hot functions; see struct variant. GCC's plugin does that, in
 * the compiles and in a link with LTO. Such a link also gives those functions their choices, so
 * their units need no compile. */
#ifndef MLCC_MEASURE_BUILD_PARTIAL_BUILD_H
#define MLCC_MEASURE_BUILD_PARTIAL_BUILD_H

#include "measure/build/variant.h"

/* Tells the calls of mlcc in the next build which functions are hot, or for a whole build that all
 * are. Sets `hot` to a hash of that set, or to zero. On failure, sets the last error. */
bool partial_build_announce(const struct session *session, const struct program *program,
                            const struct variant *variant, struct hash *hot);

/* Returns a flag for each unit: whether its code is generated at the link, as earlier links have
 * shown. */
const bool *partial_build_left_to_link(const struct session *session, const struct program *program,
                                       const struct variant *variant);

#endif
