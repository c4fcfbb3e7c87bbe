/* Says how the user's own builds can go through mlcc, and so use the plan. */
#ifndef MLCC_MEASURE_BUILD_EVERYDAY_COMMAND_H
#define MLCC_MEASURE_BUILD_EVERYDAY_COMMAND_H

#include "measure/build/program.h"

struct everyday_command {
    enum { EVERYDAY_BUILD_AS_BEFORE, EVERYDAY_CONFIGURE_ONCE, EVERYDAY_BUILD_THIS_WAY } kind;
    const char *command; /* for the shell, in the session's top folder */
};

/* Call after a build, and before the session is cleared. */
struct everyday_command everyday_command_for(const struct builder *builder,
                                             const struct program *program);

#endif
