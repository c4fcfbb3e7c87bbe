/* The profiles that go with a plan: a file for each unit, in a folder beside the plan. Its name
 * says exactly which code it counts, so a wrong one is never read. For GCC it is the unit's own
 * .gcda file. Clang tells hot from cold by the whole program's counts, so its units share one
 * .profdata file, and each one's own holds that file's name. */
#ifndef MLCC_PREDICT_DECISION_PGO_PROFILE_H
#define MLCC_PREDICT_DECISION_PGO_PROFILE_H

#include "base/hash.h"

#define PROFILE_GCC_SUFFIX ".gcda"
#define PROFILE_CLANG_SUFFIX ".uses"
#define PROFILE_SHARED_SUFFIX ".profdata"
/* Within the folder: where a program built by Clang writes its counts. */
#define PROFILE_RAW_FOLDER "raw"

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

/* The name of the shared file that a unit's profile stands for, or NULL. */
const char *profile_shared_name(const char *path);

#endif
