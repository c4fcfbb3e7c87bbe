#include "predict/profile_format/profile_table.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <stdlib.h>
#include <string.h>

const char *profile_folder(const char *plan_path)
{
    const size_t stem = strlen(plan_path) - (string_ends(plan_path, ".plan") ? strlen(".plan") : 0);
    return string_format("%.*s.profile", (int)stem, plan_path);
}

const char *profile_compiler(const char *compiler_name)
{
    const size_t family = strcspn(compiler_name, "-");
    const size_t major = compiler_name[family] ? 1 + strcspn(compiler_name + family + 1, ".-") : 0;
    return string_slice(compiler_name, family + major);
}

const char *profile_text_compiler(const char *text)
{
    const char *const name = string_after(text, PROFILE_HEADER);
    return name ? string_slice(name, strcspn(name, "\r\n")) : NULL;
}

int profile_line_compare(const void *left, const void *right)
{
    const struct profile_line *const a = left;
    const struct profile_line *const b = right;
    int order = strcmp(a->file, b->file);
    order = order ? order : strcmp(a->symbol, b->symbol);
    return order ? order : strcmp(a->shape, b->shape);
}

static void sort_lines(struct profile_table *table)
{
    if (table->count > 1)
        qsort(table->lines, table->count, sizeof *table->lines, profile_line_compare);
}

struct profile_table profile_table_load(const char *folder, const char *name)
{
    struct text text = {0};
    file_read(path_join(folder, name), &text);
    struct profile_table table = {.compiler = profile_text_compiler(text_string(&text))};
    struct profile_line line;
    for (char *rest = text.data; table.compiler && profile_line_next(&rest, &line);) {
        if (profile_line_is_sound(&line))
            *ARENA_PUSH(table.lines, table.count) = line;
        else
            table.damaged++;
    }
    sort_lines(&table);
    return table;
}

bool profile_table_save(struct profile_table *table, const char *folder, const char *name)
{
    struct text text = {0};
    text_format(&text, PROFILE_HEADER "%s\n", table->compiler);
    sort_lines(table);
    for (const struct profile_line *it = table->lines; it < table->lines + table->count; it++)
        text_format(&text, "%s\t%s\t%s\t%s\t%04x\n", it->file, it->symbol, it->shape, it->data,
                    profile_line_checksum(it));
    return file_publish(path_join(folder, name), text.data, text.length);
}

const struct profile_line *profile_table_find(const struct profile_table *table,
                                              const struct profile_line *key)
{
    return table->count > 0
               ? bsearch(key, table->lines, table->count, sizeof *key, profile_line_compare)
               : NULL;
}

struct profile_line profile_binary_line(const char *folder)
{
    struct hash contents = {0};
    file_hash(path_join(folder, PROFILE_CLANG_FILE), &contents);
    return (struct profile_line){PROFILE_CLANG_FILE, "-", "-", hash_to_string(contents), ""};
}

bool profile_binary_is_sound(const char *folder, const char *counts)
{
    const struct profile_line line = profile_binary_line(folder);
    return strstr(
        counts, string_format("\n%s\t%s\t%s\t%s\t", line.file, line.symbol, line.shape, line.data));
}

bool profile_binary_is_damaged(const char *folder, const struct profile_table *counts)
{
    if (!string_after(counts->compiler, "clang"))
        return false;
    const struct profile_line now = profile_binary_line(folder);
    bool is_named = false;
    for (const struct profile_line *it = counts->lines; it < counts->lines + counts->count; it++)
        is_named |= profile_line_compare(it, &now) == 0 && string_equal(it->data, now.data);
    return !is_named;
}

struct hash profile_plan_id(const char *plan_path, const struct text *plan_text)
{
    struct hash id = {0};
    file_hash(path_join(profile_folder(plan_path), PROFILE_COUNTS_FILE), &id);
    hash_add_bytes(&id, plan_text->data, plan_text->length);
    return id;
}
