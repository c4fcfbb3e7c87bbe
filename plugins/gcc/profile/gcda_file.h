// Tells GCC which file of counts to read or to write.
#ifndef MLCC_PLUGINS_GCC_PROFILE_GCDA_FILE_H
#define MLCC_PLUGINS_GCC_PROFILE_GCDA_FILE_H

#include "plugins/gcc/gcc.h"

// Has GCC read counts from `path`, which ends in ".gcda", or write them there.
void gcda_redirect(const char *path);

// Has GCC read the functions that `write` adds with gcda_write_function(). It reads only from a
// file with a name, so one exists for a moment. Returns false if that cannot be written.
bool gcda_hand_to_gcc(void (*write)(FILE *file));

#endif
