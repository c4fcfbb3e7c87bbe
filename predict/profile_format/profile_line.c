#include "predict/profile_format/profile_line.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *next_field(char **rest)
{
    return *rest ? strsep(rest, "\t") : "";
}

bool profile_line_next(char **text, struct profile_line *line)
{
    while (*text) {
        char *rest = strsep(text, "\n");
        rest[strcspn(rest, "\r")] = '\0';
        if (!*rest || *rest == '#')
            continue;
        line->file = next_field(&rest);
        line->symbol = next_field(&rest);
        line->shape = next_field(&rest);
        line->data = next_field(&rest);
        line->checksum = next_field(&rest);
        return true;
    }
    return false;
}

/* FNV-1a, since the plugins link no hashing library. */
static const uint64_t start = UINT64_C(0xcbf29ce484222325);

static uint64_t add_field(uint64_t hash, const char *field)
{
    do
        hash = (hash ^ (unsigned char)*field) * UINT64_C(0x100000001b3);
    while (*field++);
    return hash;
}

uint64_t profile_line_id(const struct profile_line *line)
{
    return add_field(add_field(add_field(start, line->file), line->symbol), line->shape);
}

unsigned profile_line_checksum(const struct profile_line *line)
{
    const uint64_t hash = add_field(profile_line_id(line), line->data);
    return (unsigned)(hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48) & 0xFFFF;
}

bool profile_line_is_sound(const struct profile_line *line)
{
    return strlen(line->checksum) == 4 &&
           strtoul(line->checksum, NULL, 16) == profile_line_checksum(line);
}

uint64_t source_place_of_function(const char *path, unsigned line)
{
    const char *const slash = strrchr(path, '/');
    return source_place_within(add_field(start, slash ? slash + 1 : path), line, 0);
}

uint64_t source_place_within(uint64_t place, unsigned line, unsigned column)
{
    char text[sizeof "4294967295:4294967295"];
    snprintf(text, sizeof text, "%u:%u", line, column);
    return add_field(place, text);
}
