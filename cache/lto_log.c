#include "cache/lto_log.h"

#include "base/files/file.h"
#include "base/files/path.h"

static const char sentences_log[] = "lto-log", omitted_log[] = "lto-omitted",
                  included_log[] = "lto-included";

static void add_line(const char *folder, const char *log, const char *string)
{
    struct text line = {0};
    text_add_escaped(&line, string, "");
    text_add(&line, "\n");
    file_append(path_join(folder, log), line.data, line.length);
}

static struct strings read_lines(const char *folder, const char *log)
{
    struct text contents = {0};
    file_read(path_join(folder, log), &contents);
    struct strings lines = strings_split(text_string(&contents), "\n");
    for (size_t i = 0; i < lines.count; i++)
        lines.items[i] = string_unescape(string_copy(lines.items[i]));
    strings_sort_unique(&lines);
    return lines;
}

void lto_log_add(const char *folder, const struct lto_omission *omission)
{
    add_line(folder, omitted_log, omission->unit);
    add_line(folder, sentences_log,
             string_format("%s is left out of LTO in %s: %s", omission->unit, omission->output,
                           omission->reason));
}

void lto_log_add_included(const char *folder, const char *unit)
{
    add_line(folder, included_log, unit);
}

struct strings lto_log_included(const char *folder)
{
    const struct strings omitted = read_lines(folder, omitted_log);
    const struct strings included = read_lines(folder, included_log);
    struct strings always = {0};
    for (size_t i = 0; i < included.count; i++)
        if (!strings_sorted_contain(&omitted, included.items[i]))
            strings_add(&always, included.items[i]);
    return always;
}

struct strings lto_log_read(const char *folder)
{
    return read_lines(folder, sentences_log);
}
