// Profile-guided optimisation with a profile that does not depend on where the sources are.
#ifndef MLCC_INTEGRATION_PLUGINS_GCC_PROFILE_H
#define MLCC_INTEGRATION_PLUGINS_GCC_PROFILE_H

#include "integration/plugins/gcc/gcc.h"

// Makes the unit read, or its code write, the .gcda file at this absolute path.
void profile_redirect(const char *path);
// Call before every pass of a unit whose profile is redirected.
void profile_before_pass(const opt_pass *pass);

#endif
