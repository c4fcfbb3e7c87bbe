#include "predict/profile_format/profile_table.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *profile_folder(const char *plan_path)
{
    const size_t stem = strlen(plan_path) - (string_ends(plan_path, ".plan") ? strlen(".plan") : 0);
    return string_format("%.*s.profile", (int)stem, plan_path);
}

const char *profile_file(const char *stem, const char *name)
{
    return string_format("%s%s", stem, name);
}

const char *profile_stem(const char *plan_path, const char *compiler_name)
{
    const char *const first = string_format("%s/", profile_folder(plan_path));
    const char *const family = string_slice(compiler_name, strcspn(compiler_name, "-") + 1);
    const char *const second = profile_file(first, family);
    char header[sizeof PROFILE_HEADER + sizeof "clang-"] = "";
    const int fd = file_open_regular(profile_file(first, PROFILE_COUNTS_FILE));
    const bool is_taken = fd >= 0 && read(fd, header, sizeof header - 1) > 0 &&
                          profile_text_compiler(header) &&
                          !string_after(profile_text_compiler(header), family);
    if (fd >= 0)
        close(fd);
    return is_taken || file_is_regular(profile_file(second, PROFILE_COUNTS_FILE)) ? second : first;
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

struct profile_table profile_table_parse(char *text)
{
    struct profile_table table = {.compiler = profile_text_compiler(text)};
    struct profile_line line;
    while (table.compiler && profile_line_next(&text, &line)) {
        if (profile_line_is_sound(&line))
            *ARENA_PUSH(table.lines, table.count) = line;
        else
            table.damaged++;
    }
    sort_lines(&table);
    return table;
}

struct profile_table profile_table_load(const char *stem, const char *name)
{
    struct text text = {0};
    file_read(profile_file(stem, name), &text);
    return profile_table_parse(text_string(&text));
}

bool profile_table_save(struct profile_table *table, const char *stem, const char *name)
{
    struct text text = {0};
    text_format(&text, PROFILE_HEADER "%s\n", table->compiler);
    sort_lines(table);
    for (const struct profile_line *it = table->lines; it < table->lines + table->count; it++)
        text_format(&text, "%s\t%s\t%s\t%s\t%04x\n", it->file, it->symbol, it->shape, it->data,
                    profile_line_checksum(it));
    return file_publish(profile_file(stem, name), text.data, text.length);
}

const struct profile_line *profile_table_find(const struct profile_table *table,
                                              const struct profile_line *key)
{
    return table->count > 0
               ? bsearch(key, table->lines, table->count, sizeof *key, profile_line_compare)
               : NULL;
}

static const struct profile_line binary_key = {
    .file = PROFILE_CLANG_FILE, .symbol = "-", .shape = "-"};

bool profile_has_binary(const struct profile_table *counts)
{
    return profile_table_find(counts, &binary_key) != NULL;
}

/* After a merge there may be several such lines. */
bool profile_binary_is_damaged(const char *stem, const struct profile_table *counts)
{
    struct hash contents = {0};
    if (!profile_has_binary(counts))
        return false;
    file_hash(profile_file(stem, PROFILE_CLANG_FILE), &contents);
    bool is_named = false;
    for (const struct profile_line *it = counts->lines; it < counts->lines + counts->count; it++)
        is_named |= profile_line_compare(it, &binary_key) == 0 &&
                    string_equal(it->data, hash_to_string(contents));
    return !is_named;
}

struct hash profile_plan_id(const char *plan_path, const struct text *plan_text)
{
    const struct strings names = strings_split(PROFILE_ALL_COUNTS_FILES, " ");
    struct hash id = hash_bytes(plan_text->data, plan_text->length);
    for (size_t i = 0; i < names.count; i++) {
        struct hash contents = {0};
        file_hash(path_join(profile_folder(plan_path), names.items[i]), &contents);
        hash_add(&id, contents);
    }
    return id;
}
