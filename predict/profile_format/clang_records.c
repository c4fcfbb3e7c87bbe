#include "predict/profile_format/clang_records.h"

#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"

#include <string.h>
#include <unistd.h>

static bool merge(const struct clang_tool *tool, const char *options, const char *input,
                  struct child *child)
{
    struct compiler compiler;
    if (!compiler_find(tool->driver, &compiler))
        return false;
    const struct strings found = program_candidates(
        compiler_llvm_tool(&compiler, string_after(tool->compiler, "clang-"), "llvm-profdata"));
    if (found.count == 0)
        return error_set("%s has no llvm-profdata; install its llvm package", tool->compiler);
    child->path = found.items[0];
    child->streams = STREAMS_CAPTURED;
    child->arguments = strings_split(string_format("llvm-profdata merge -j=1 %s", options), " ");
    strings_add(&child->arguments, input);
    return child_run(child) || error_set("llvm-profdata failed: %s", error_last());
}

/* The text has lines for its settings, which start with ':', and comments. An empty line ends a
 * record. */
bool clang_records_read(const struct clang_tool *tool, const char *options, const char *path,
                        struct strings *records)
{
    struct child child = {0};
    if (!merge(tool, string_format("%s -text -o -", options), path, &child))
        return false;
    struct text record = {0};
    for (char *rest = text_string(&child.output[0]); rest;) {
        const char *const line = strsep(&rest, "\n");
        if (!*line && record.length > 0) {
            strings_add(records, record.data);
            record = (struct text){0};
        } else if (*line && *line != '#' && *line != ':') {
            text_add(&record, record.length > 0 ? " " : "");
            text_add_escaped(&record, line, " " CLANG_RECORD_MARK);
        }
    }
    return true;
}

/* Up to the end of the hash. */
static size_t key_length(const char *record)
{
    const size_t name = strcspn(record, " ");
    return record[name] ? name + 1 + strcspn(record + name + 1, " ") : name;
}

struct text clang_records_text(const struct strings *records)
{
    struct strings sorted = {0};
    strings_extend(&sorted, records);
    strings_sort(&sorted);
    struct text text = {0};
    text_add(&text, ":ir\n");
    for (size_t i = 0; i < sorted.count; i++) {
        if (i > 0 &&
            strncmp(sorted.items[i - 1], sorted.items[i], key_length(sorted.items[i]) + 1) == 0)
            continue;
        for (char *rest = string_copy(sorted.items[i]); rest;)
            text_format(&text, "%s\n", string_unescape(strsep(&rest, " ")));
        text_add(&text, "\n");
    }
    return text;
}

/* llvm-profdata seeks in both its files, so neither can be a pipe. */
bool clang_records_write(const struct clang_tool *tool, const struct strings *records,
                         const char *path)
{
    const struct text text = clang_records_text(records);
    struct child child = {.shared = {file_anonymous(), file_anonymous()}};
    struct text binary = {0};
    const bool done = file_write_descriptor(child.shared[0], text.data, text.length) &&
                      merge(tool, string_format("-o /proc/self/fd/%d", child.shared[1]),
                            string_format("/proc/self/fd/%d", child.shared[0]), &child) &&
                      file_read_descriptor(child.shared[1], &binary) &&
                      file_publish(path, binary.data, binary.length);
    close(child.shared[0]);
    close(child.shared[1]);
    return done;
}

const char *clang_record_symbol(const char *record)
{
    const char *const local = string_after(record, CLANG_NO_FILE);
    const char *const name = local && *local ? local + 1 : record;
    return string_unescape(string_slice(name, strcspn(name, " ")));
}

void clang_records_of_line(const struct profile_line *line, struct strings *records)
{
    const char *const first = strstr(line->data, CLANG_RECORD_MARK);
    const struct strings parts = strings_split(first ? first : "", CLANG_RECORD_MARK);
    for (size_t i = 0; i < parts.count; i++)
        strings_add(records, string_trim(string_copy(parts.items[i])));
}

bool clang_records_of_profile(const struct clang_tool *tool, const char *stem,
                              const struct profile_table *counts, struct strings *records)
{
    for (size_t i = 0; i < counts->count; i++)
        clang_records_of_line(&counts->lines[i], records);
    return !profile_has_binary(counts) ||
           clang_records_read(tool, "", profile_file(stem, PROFILE_CLANG_FILE), records);
}
