// Carries out -fno-peel-epilogues. The vectoriser leaves a scalar loop for the iterations that do
// not fill a vector, and -O3 then peels it completely: up to 15 copies of its body with SSE2, and
// 31 with AVX2. GCC has no option that stops this and still peels the source's own short loops.
#ifndef MLCC_PLUGINS_GCC_LOOPS_EPILOGUES_H
#define MLCC_PLUGINS_GCC_LOOPS_EPILOGUES_H

#include "plugins/gcc/gcc.h"

// `applied` always holds the choices of the function whose passes are running.
void epilogues_register(const char *plugin_name, const choices *applied);

#endif
