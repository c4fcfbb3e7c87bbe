/* The profiles that go with a plan: one of GCC's own .gcda files for each unit, in a folder beside
 * the plan. A file's name says exactly which code it counts, so a wrong one is never read. */
#ifndef MLCC_PREDICT_PROFILE_H
#define MLCC_PREDICT_PROFILE_H

#include "base/hash.h"

#define PROFILE_SUFFIX ".gcda"

struct profile_key {
    const char *unit; /* as in the plan */
    const char *compiler, *configuration;
    struct hash tokens;
};

enum profile_state {
    PROFILE_FOUND,
    PROFILE_UNTRAINED, /* the workload ran the unit as built with other options */
    PROFILE_STALE,     /* the unit has changed */
    PROFILE_MISSING,
};

/* mlcc.profile, for mlcc.plan. */
const char *profile_folder(const char *plan_path);
const char *profile_path(const char *folder, const struct profile_key *key);
enum profile_state profile_look_up(const char *folder, const struct profile_key *key);
/* Whether a file's name is that of one of the unit's profiles. */
bool profile_is_of(const char *name, const char *unit);

#endif
