/* Builds the plugin for one compiler from the installed sources, as plugins/CMakeLists.txt
 * does. */
#ifndef MLCC_CLI_DOCTOR_PLUGIN_BUILD_H
#define MLCC_CLI_DOCTOR_PLUGIN_BUILD_H

#include "base/compiler/identity.h"
#include "base/settings.h"

/* Builds the plugin, checks that the compiler can load it, and only then moves it to
 * plugin_built_path(). Sets the last error on failure. */
bool plugin_build(const struct settings *settings, const struct compiler *compiler,
                  const struct identity *identity, enum family family);

/* Returns a phrase for messages that names the package with the headers that the build needs. */
const char *plugin_headers_package(const struct identity *identity, enum family family);

#endif
