#include "integration/intercept/environment.h"

#include "base/intercept_protocol.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char preload_prefix[] = "LD_PRELOAD=";

/* Copies of mlcc's variables as this process got them, and the path of this library. */
static char **kept;
static const char *library = "";

size_t length_of(char *const *list)
{
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

static const char *value_of(char *const *environment, const char *name, size_t length)
{
    for (; environment && *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}

const char *environment_get(char *const *environment, const char *name)
{
    return value_of(environment, name, strlen(name));
}

__attribute__((constructor)) static void keep_variables(void)
{
    const char *const wrapper = environment_get(environ, INTERCEPT_VARIABLE);
    Dl_info own;
    if (!wrapper || !*wrapper || !dladdr(preload_prefix, &own))
        return;
    library = own.dli_fname;
    kept = calloc(length_of(environ) + 1, sizeof *kept);
    size_t count = 0;
    for (char **entry = environ; kept && *entry; entry++)
        if (strncmp(*entry, INTERCEPT_KEPT_PREFIX, strlen(INTERCEPT_KEPT_PREFIX)) == 0 &&
            (kept[count] = strdup(*entry)))
            count++;
}

static const char *other_libraries(char *const *environment)
{
    const char *const given = environment_get(environment, "LD_PRELOAD");
    return given ? given : "";
}

size_t environment_entries_needed(char *const *environment)
{
    return length_of(environment) + length_of(kept) + 2;
}

size_t environment_bytes_needed(char *const *environment)
{
    return sizeof preload_prefix + strlen(other_libraries(environment)) + 1 + strlen(library);
}

char *const *environment_restore(char *const *environment, char **entries, char *bytes)
{
    if (!kept || environment_get(environment, INTERCEPT_VARIABLE))
        return environment;
    const char *const others = other_libraries(environment);
    stpcpy(stpcpy(stpcpy(stpcpy(bytes, preload_prefix), others), *others ? ":" : ""), library);
    size_t count = 0;
    entries[count++] = bytes;
    for (char *const *entry = environment; entry && *entry; entry++)
        if (strncmp(*entry, preload_prefix, sizeof preload_prefix - 1) != 0)
            entries[count++] = *entry;
    for (char **entry = kept; *entry; entry++)
        if (!value_of(environment, *entry, strcspn(*entry, "=")))
            entries[count++] = *entry;
    entries[count] = NULL;
    return entries;
}
