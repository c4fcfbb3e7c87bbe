/* Ending the compiler from inside a plugin. The wrapper then runs the plain compile. */
#ifndef MLCC_PLUGINS_COMMON_FATAL_H
#define MLCC_PLUGINS_COMMON_FATAL_H

#include <stdlib.h>

/* Ends the process at once, and leaves no temporary file behind. Each plugin defines it. */
__attribute__((noreturn)) void end_compiler(int status);

/* Returns `memory`, or ends the compiler if that is NULL. */
static inline void *or_exit(void *memory)
{
    if (!memory)
        end_compiler(EXIT_FAILURE);
    return memory;
}

#endif
