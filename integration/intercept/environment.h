/* Build tools such as SCons give their commands an almost empty environment. These functions put
 * back what mlcc needs; see base/intercept_protocol.h. They run between a fork and an exec, and so
 * allocate nothing. */
#ifndef MLCC_INTEGRATION_INTERCEPT_ENVIRONMENT_H
#define MLCC_INTEGRATION_INTERCEPT_ENVIRONMENT_H

#include <stddef.h>

#pragma GCC visibility push(hidden)

/* The number of entries in a list that ends in NULL, or is NULL. */
size_t length_of(char *const *list);

/* The variable's value in `environment`, or NULL. */
const char *environment_get(char *const *environment, const char *name);

/* How many entries and bytes environment_restore() needs room for. */
size_t environment_entries_needed(char *const *environment);
size_t environment_bytes_needed(char *const *environment);

/* Returns `environment` if it has not been cleared, and otherwise a longer one in `entries`. */
char *const *environment_restore(char *const *environment, char **entries, char *bytes);

#pragma GCC visibility pop

#endif
