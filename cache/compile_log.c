#include "cache/compile_log.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A full file becomes the older one. Each holds some 25,000 compiles. */
static const char *const file_names[] = {"compiles-v1.older", "compiles-v1"};
enum { MOST_BYTES = 4 << 20 };

enum { FIELD_TIME, FIELD_BYTES, FIELD_REASON, FIELD_SOURCE, FIELD_DIRECTORY, FIELD_CAUSE, FIELDS };

void compile_log_add(const struct settings *settings, const struct compile_entry *entry)
{
    const char *const directory = settings_cache_directory(settings);
    if (!directory)
        return;
    const char *const path = path_join(directory, file_names[1]);
    const char *const texts[] = {entry->source, entry->directory, entry->cause};
    struct text line = {0};
    text_format(&line, "%ju\t%ju\t%d", (uintmax_t)entry->microseconds, (uintmax_t)entry->bytes,
                (int)entry->reason);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        text_add(&line, "\t");
        text_add_escaped(&line, texts[i], "");
    }
    text_add(&line, "\n");
    if (file_size(path) > MOST_BYTES)
        rename(path, path_join(directory, file_names[0]));
    const int fd =
        open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (fd < 0)
        return;
    file_write_descriptor(fd, line.data, line.length);
    close(fd);
}

static bool read_entry(char *line, struct compile_entry *entry)
{
    char *fields[FIELDS];
    for (size_t i = 0; i < FIELDS; i++)
        if (!(fields[i] = strsep(&line, "\t")))
            return false;
    uint64_t reason;
    if (!string_to_number(fields[FIELD_REASON], &reason) || reason >= REASON_COUNT)
        return false;
    *entry = (struct compile_entry){.reason = (enum reason)reason,
                                    .source = string_unescape(fields[FIELD_SOURCE]),
                                    .directory = string_unescape(fields[FIELD_DIRECTORY]),
                                    .cause = string_unescape(fields[FIELD_CAUSE])};
    return (entry->reason == REASON_NONE || reason_cure(entry->reason)) &&
           string_to_number(fields[FIELD_TIME], &entry->microseconds) &&
           string_to_number(fields[FIELD_BYTES], &entry->bytes);
}

size_t compile_log_read(const struct settings *settings, struct compile_entry **entries)
{
    const char *const directory = settings_cache_directory(settings);
    size_t count = 0;
    *entries = NULL;
    for (size_t i = 0; directory && i < COUNT_OF(file_names); i++) {
        struct text contents = {0};
        file_read(path_join(directory, file_names[i]), &contents);
        struct compile_entry entry;
        for (char *rest = text_string(&contents); rest;)
            if (read_entry(strsep(&rest, "\n"), &entry))
                *ARENA_PUSH(*entries, count) = entry;
    }
    return count;
}

bool compile_log_clear(const struct settings *settings)
{
    const char *const directory = settings_cache_directory(settings);
    return !directory || (directory_remove(path_join(directory, file_names[0])) &&
                          directory_remove(path_join(directory, file_names[1])));
}
