/* Builds the plugin for one compiler from the installed sources, as integration/CMakeLists.txt
 * does. */
#ifndef MLCC_TOOLS_PLUGIN_BUILD_H
#define MLCC_TOOLS_PLUGIN_BUILD_H

#include "base/compiler/identity.h"
#include "base/settings.h"

/* Puts it at plugin_built_path(), and only once it has been seen to work. */
bool plugin_build(const struct settings *settings, const struct compiler *compiler,
                  const struct identity *identity, enum family family);

/* What to install for that, for a person. */
const char *plugin_headers_package(const struct identity *identity, enum family family);

#endif
