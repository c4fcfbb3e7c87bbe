// Gives each function its counts from a plan's profile, or reports the functions of an instrumented
// build. A function that is unchanged gets GCC's own counters. One that was edited gets what can be
// carried over by its branches.
#ifndef MLCC_PLUGINS_GCC_PROFILE_PROFILE_H
#define MLCC_PLUGINS_GCC_PROFILE_PROFILE_H

#include "plugins/gcc/gcc.h"

// Adds the pass that follows GCC's own reading of the profile.
void profile_register(const char *plugin_name);
// Call when the job's unit is known.
void profile_start_unit(const char *plugin_name);

// Whether a profile has given the current function counts.
bool profile_has_counts();

// -fprofile-use turns on options that pay only with counts. If the current function has none and is
// to stay as it is without a profile, this turns them off, except where `wanted` has a choice. If
// its counts are estimates, it turns off those that copy code.
void profile_undo_options(choices *wanted);

#endif
