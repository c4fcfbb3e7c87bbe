#include "ccwrap/link/link_command.h"

#include "base/arena.h"
#include "base/compiler/driver_options.h"
#include "base/compiler/long_options.h"
#include "base/compiler/response_file.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "extract/elf/archive.h"

#include <string.h>

static void add_word(struct link_command *command, const char *text, bool for_linker, bool is_value)
{
    struct link_word *const last = command->count > 0 ? &command->words[command->count - 1] : NULL;
    if (last && string_matches(last->text, "-l -L")) {
        last->text = string_format("%s%s", last->text, text);
    } else if (last && string_matches(last->text, "-o --output --dependency-file")) {
        command->count--;
    } else if (!string_matches(text, "--output=* --dependency-file=*")) {
        const bool is_file = !is_value && text[0] != '-' && file_is_regular(text);
        *ARENA_PUSH(command->words, command->count) = (struct link_word){
            .text = text, .for_linker = for_linker, .file = is_file ? text : NULL};
    }
}

static bool add_linker_words(struct link_command *command, struct strings words)
{
    struct strings expanded = {0};
    if (!response_expand(&words, &expanded))
        return false;
    for (size_t i = 0; i < expanded.count; i++)
        add_word(command, expanded.items[i], true, false);
    return true;
}

/* Looks for a library in the -L folders, as the linker does. */
static void find_library(const struct strings *folders, bool only_static, struct link_word *word)
{
    const char *const name = word->text + strlen("-l");
    word->archive = *name == ':' ? name + 1 : string_format("lib%s.a", name);
    for (size_t i = 0; i < folders->count && !word->file; i++) {
        const char *const shared = string_format("%s/lib%s.so", folders->items[i], name);
        const char *const archive = path_join(folders->items[i], word->archive);
        if (!only_static && file_is_regular(shared))
            word->file = shared;
        else if (file_is_regular(archive))
            word->file = archive;
    }
}

static void find_libraries(struct link_command *command)
{
    struct link_word *const end = command->words + command->count;
    struct strings folders = {0};
    for (const struct link_word *it = command->words; it < end; it++)
        if (string_after(it->text, "-L"))
            strings_add(&folders, it->text + strlen("-L"));
    bool only_static = link_command_has(command, "-static -static-pie --static");
    for (struct link_word *it = command->words; it < end; it++) {
        if (string_matches(it->text, "-Bstatic -dn -non_shared"))
            only_static = true;
        else if (string_matches(it->text, "-Bdynamic -dy -call_shared"))
            only_static = false;
        else if (string_after(it->text, "-l"))
            find_library(&folders, only_static, it);
    }
}

bool link_command_read(const struct strings *arguments, struct link_command *command)
{
    *command = (struct link_command){0};
    struct strings words = {0};
    bool done = response_expand(arguments, &words);
    words = long_options_shorten(&words, &(const char *){NULL});
    for (size_t i = 0; done && i < words.count; i++) {
        const char *const word = words.items[i];
        const struct driver_option_rule *const rule =
            word[0] == '-' ? driver_option_find(word) : NULL;
        const bool has_value = rule && driver_option_takes_next(rule, word) && i + 1 < words.count;
        i += has_value;
        if (string_after(word, "-Wl,")) {
            done = add_linker_words(command, strings_split(word + strlen("-Wl,"), ","));
        } else if (string_equal(word, "-Xlinker")) {
            done = add_linker_words(command, (struct strings){words.items + i, 1});
        } else if (!rule || (rule->role != ROLE_OUTPUT && !string_matches(word, "-M* -Wp,-M*"))) {
            add_word(command, word, false, false);
            if (has_value)
                add_word(command, words.items[i], false, true);
        }
    }
    find_libraries(command);
    return done;
}

bool link_command_has(const struct link_command *command, const char *patterns)
{
    for (size_t i = 0; i < command->count; i++)
        if (string_matches(command->words[i].text, patterns))
            return true;
    return false;
}

struct strings link_command_values(const struct link_command *command, const char *patterns)
{
    struct strings values = {0};
    for (size_t i = 0; i < command->count; i++) {
        const char *const text = command->words[i].text;
        const char *const name = text + strspn(text, "-");
        const size_t length = strcspn(name, "=");
        if (name == text || !string_matches(string_slice(name, length), patterns))
            continue;
        if (name[length])
            strings_add(&values, name + length + 1);
        else if (i + 1 < command->count)
            strings_add(&values, command->words[i + 1].text);
    }
    return values;
}

static bool file_has_object(const char *path, bool (*test)(struct bytes))
{
    const uint64_t mark = arena_mark();
    const struct bytes contents = bytes_map(path);
    struct archive archive;
    bool found = !archive_read(path, contents, &archive) && test(contents);
    for (size_t i = 0; i < archive.count; i++) {
        found = found || test(archive.members[i].contents);
        if (archive.members[i].path)
            bytes_unmap(archive.members[i].contents);
    }
    bytes_unmap(contents);
    arena_release(mark);
    return found;
}

bool link_command_any_object(const struct link_command *command, bool (*test)(struct bytes))
{
    for (size_t i = 0; i < command->count; i++)
        if (command->words[i].file && file_has_object(command->words[i].file, test))
            return true;
    return false;
}

void link_word_add(struct strings *arguments, const char *text, bool for_linker)
{
    if (for_linker)
        strings_add(arguments, "-Xlinker");
    strings_add(arguments, text);
}
