// From GCC 13 on, x86 unrolls only small loops at -O2, and -funroll-loops lifts that limit. GCC
// keeps the limit with the target's options and not with a function's. So it would stay lifted for
// the functions that follow, and it comes back whenever the target changes, as for an AVX2 version.
#ifndef MLCC_PLUGINS_GCC_LOOPS_UNROLLING_H
#define MLCC_PLUGINS_GCC_LOOPS_UNROLLING_H

#include "plugins/gcc/gcc.h"

// `applied` always holds the choices of the function whose passes are running.
void unrolling_register(const char *plugin_name, const choices *applied);
void unrolling_note_command_line();
// Puts the limit back as the command line has it.
void unrolling_end();

#endif
