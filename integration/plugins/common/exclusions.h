/* What the job's `exclude` lines say of the unit being compiled; see
 * predict/decision/plugin_protocol.h. */
#ifndef MLCC_INTEGRATION_PLUGINS_COMMON_EXCLUSIONS_H
#define MLCC_INTEGRATION_PLUGINS_COMMON_EXCLUSIONS_H

#include <stdbool.h>

/* Drops the lines of the previous unit. */
void exclusions_clear(void);
/* Adds a line. `kind` is one of PROTOCOL_EXCLUDE_*. The strings are not copied. Returns false if
 * memory runs out. */
bool exclusions_add(const char *kind, const char *value);

/* Whether there is any line, and whether there is one of this kind. */
bool exclusions_exist(void);
bool exclusions_have(const char *kind);

/* Whether code from the file is excluded. `path` is as the compiler spells it. */
bool exclusions_cover_file(const char *path);
/* Whether a line of this kind names the function with this symbol. */
bool exclusions_name(const char *kind, const char *symbol);

#endif
