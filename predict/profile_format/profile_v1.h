/* Version 1 of a plan's profile, which mlcc reads but no longer writes: a file for each translation
 * unit, in a folder beside the plan. A file's name has hashes of the unit's path, compiler, options
 * and tokens, so a profile of other code is never read.
 *
 * For GCC the file is the unit's own .gcda. Clang tells hot from cold by the whole program's
 * counts, so all units share one .profdata file, and each unit's .uses file holds that file's
 * name. */
#ifndef MLCC_PREDICT_PROFILE_FORMAT_PROFILE_V1_H
#define MLCC_PREDICT_PROFILE_FORMAT_PROFILE_V1_H

#include "base/hash.h"

#define PROFILE_GCC_SUFFIX ".gcda"
#define PROFILE_CLANG_SUFFIX ".uses"
#define PROFILE_SHARED_SUFFIX ".profdata"

struct profile_key {
    const char *unit; /* as in the plan */
    const char *compiler, *configuration;
    struct hash tokens;
};

enum profile_state {
    PROFILE_FOUND,
    PROFILE_OTHER_OPTIONS, /* the PGO run used the unit as built with other options */
    PROFILE_STALE,         /* the unit has changed */
    PROFILE_MISSING,
};

/* Where in `folder` the profile with this key belongs, whether or not it exists. */
const char *profile_path(const char *folder, const struct profile_key *key);
/* Whether `folder` has the profile with this key, and if not, why. */
enum profile_state profile_look_up(const char *folder, const struct profile_key *key);
/* Whether a file's name is that of one of the unit's profiles. */
bool profile_is_of(const char *name, const char *unit);

/* The name of the shared .profdata file that the .uses file at `path` holds. NULL for any other
 * file. */
const char *profile_shared_name(const char *path);

#endif
