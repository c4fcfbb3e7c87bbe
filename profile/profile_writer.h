/* Makes the files of a profile from what has been counted, and from the profile that the project
 * already has. Failures set the last error. */
#ifndef MLCC_PROFILE_PROFILE_WRITER_H
#define MLCC_PROFILE_PROFILE_WRITER_H

#include "profile/counted.h"

struct profile_options {
    bool add;             /* the project's counts are added to the new ones, not replaced by them */
    bool is_from_samples; /* the functions have inferred counts, and no counters */
    bool mark_unrun;      /* functions that never ran are listed too, so that they are made small */
};

/* As from profile_stem(), for the new profile in the session's folder. */
const char *profile_draft_stem(const struct session *session);

/* Writes that profile. The project's counts for files that this build does not compile are kept. */
bool profile_draft(const struct session *session, const struct program *program,
                   struct counted_functions *functions, struct profile_options options);

/* Only a compile that reads a function's counters can tell what they say of its branches. This adds
 * to a profile what the session's builds have found so far. */
bool profile_add_branches(const struct session *session, const char *stem);

/* Copies the new profile to the project. */
bool profile_install(const struct session *session, const struct program *program);

/* Removes the files of the project's profile that no line of `plan` needs. */
void profile_remove_unused(const struct program *program, const struct plan *plan);

#endif
