#include "integration/plugins/common/exclusions.h"

#include "extract/names.h"
#include "predict/decision/plugin_protocol.h"

#include <stdlib.h>
#include <string.h>

struct exclusion {
    const char *kind, *value;
};

static struct exclusion *lines;
static size_t line_count;

void exclusions_clear(void)
{
    line_count = 0;
}

bool exclusions_add(const char *kind, const char *value)
{
    struct exclusion *const grown = realloc(lines, (line_count + 1) * sizeof *lines);
    if (!grown)
        return false;
    lines = grown;
    lines[line_count++] = (struct exclusion){kind, value};
    return true;
}

bool exclusions_exist(void)
{
    return line_count > 0;
}

/* A `value` of NULL matches any. */
static bool has_line(const char *kind, const char *value)
{
    for (size_t i = 0; i < line_count; i++)
        if (strcmp(lines[i].kind, kind) == 0 && (!value || strcmp(lines[i].value, value) == 0))
            return true;
    return false;
}

bool exclusions_have(const char *kind)
{
    return has_line(kind, NULL);
}

bool exclusions_cover_file(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return has_line(PROTOCOL_EXCLUDE_FILE, slash ? slash + 1 : path) &&
           !has_line(PROTOCOL_EXCLUDE_BUT, path);
}

bool exclusions_name(const char *kind, const char *symbol)
{
    if (!exclusions_have(kind))
        return false;
    char *const name = name_of_symbol(symbol);
    bool named = !name;
    for (size_t i = 0; !named && i < line_count; i++)
        named = strcmp(lines[i].kind, kind) == 0 && name_matches(name, lines[i].value);
    free(name);
    return named;
}
