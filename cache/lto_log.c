#include "cache/lto_log.h"

#include "base/file.h"
#include "base/path.h"

static const char log_name[] = "lto-log";

void lto_log_add(const char *folder, const struct lto_omission *omission)
{
    struct text line = {0};
    text_add_escaped(&line,
                     string_format("%s is left out of LTO in %s: %s", omission->unit,
                                   omission->output, omission->reason),
                     "");
    text_add(&line, "\n");
    file_append(path_join(folder, log_name), line.data, line.length);
}

struct strings lto_log_read(const char *folder)
{
    struct text contents = {0};
    file_read(path_join(folder, log_name), &contents);
    struct strings lines = strings_split(text_string(&contents), "\n");
    strings_sort_unique(&lines);
    struct strings sentences = {0};
    for (size_t i = 0; i < lines.count; i++)
        strings_add(&sentences, string_unescape(string_copy(lines.items[i])));
    return sentences;
}
