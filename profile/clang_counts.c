#include "profile/clang_counts.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "predict/profile_format/clang_records.h"
#include "profile/gcc_counters.h"

#include <stdlib.h>
#include <string.h>

/* A process that is killed while it writes leaves a file that cannot be read. */
#define SKIP_DAMAGED "-failure-mode=all"

static bool read_records(const struct program *program, const char *options, const char *path,
                         struct strings *records)
{
    return clang_records_read(&(const struct clang_tool){program->driver, program->compiler},
                              options, path, records);
}

static struct strings symbols_of(const struct strings *records)
{
    struct strings symbols = {0};
    for (size_t i = 0; i < records->count; i++)
        strings_add(&symbols, clang_record_symbol(records->items[i]));
    strings_sort_unique(&symbols);
    return symbols;
}

bool clang_counts_list(const struct program *program, const char *raw, struct strings *ran)
{
    struct strings files = {0};
    struct strings records = {0};
    directory_list(raw, &files);
    if (files.count > 0 && !read_records(program, SKIP_DAMAGED " -sparse", raw, &records))
        return false;
    *ran = symbols_of(&records);
    return true;
}

struct strings clang_counts_symbols(const struct program *program, const char *path)
{
    struct strings records = {0};
    return read_records(program, "", path, &records) ? symbols_of(&records) : (struct strings){0};
}

bool clang_counts_carry(const struct program *program, const struct profile_table *old,
                        const struct strings *symbols, const char *raw)
{
    struct strings all = {0};
    struct strings carried = {0};
    if (symbols->count == 0)
        return true;
    if (!clang_records_of_profile(&(const struct clang_tool){program->driver, program->compiler},
                                  profile_stem(program->plan_path, program->compiler), old, &all))
        return false;
    for (size_t i = 0; i < all.count; i++)
        if (strings_sorted_contain(symbols, clang_record_symbol(all.items[i])))
            strings_add(&carried, all.items[i]);
    const struct text text = clang_records_text(&carried);
    return carried.count == 0 ||
           file_publish(path_join(raw, "earlier.proftext"), text.data, text.length);
}

/* A word is a count, perhaps after a value and a colon; or else a name or a hash. */
static bool are_close(const char *one, const char *other)
{
    enum { DIGITS_OF_HASH = 15 };
    const struct strings words[] = {strings_split(one, " "), strings_split(other, " ")};
    bool close = words[0].count == words[1].count;
    for (size_t i = 0; close && i < words[0].count; i++) {
        const char *const a = words[0].items[i];
        const char *const b = words[1].items[i];
        const size_t value = strrchr(a, ':') ? (size_t)(strrchr(a, ':') + 1 - a) : 0;
        uint64_t counts[2];
        close =
            string_equal(a, b) ||
            (strncmp(a, b, value) == 0 && strlen(a + value) < DIGITS_OF_HASH &&
             string_to_number(a + value, &counts[0]) && string_to_number(b + value, &counts[1]) &&
             counts_are_close((int64_t)counts[0], (int64_t)counts[1], 0));
    }
    return close;
}

/* Records do not tell apart the static functions of one name, so all go on the first line for it.
 */
bool clang_counts_fill_in(const struct program *program, const char *raw, bool sparse,
                          const struct profile_table *old, struct profile_table *counts)
{
    struct strings records = {0};
    if (!read_records(program, sparse ? SKIP_DAMAGED " -sparse" : SKIP_DAMAGED, raw, &records))
        return false;
    const struct strings symbols = symbols_of(&records);
    struct text *const by_symbol = arena_alloc(symbols.count + 1, sizeof *by_symbol);
    for (size_t i = 0; i < records.count; i++)
        text_format(
            &by_symbol[strings_sorted_index(&symbols, clang_record_symbol(records.items[i]))],
            " " CLANG_RECORD_MARK " %s", records.items[i]);
    qsort(counts->lines, counts->count, sizeof *counts->lines, profile_line_compare);
    for (struct profile_line *it = counts->lines; it < counts->lines + counts->count; it++) {
        struct text *const own = &by_symbol[strings_sorted_index(&symbols, it->symbol)];
        const struct profile_line *const earlier = profile_table_find(old, it);
        it->data = string_format("%c%s", *it->data, text_string(own));
        *own = (struct text){0};
        if (earlier && are_close(earlier->data, it->data))
            it->data = earlier->data;
    }
    return true;
}
