#include "ccwrap/link/link_inputs.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "extract/elf/archive.h"
#include "extract/elf/heap_use.h"

#include <string.h>

/* What one word of the command names. */
struct named_file {
    const char *path; /* resolved, or NULL */
    bool is_archive;
    struct archive archive;
    bool ambiguous;
};

struct trace_reader {
    const struct link_command *command;
    struct named_file *files; /* one for each word */
    struct link_inputs inputs;
};

static struct named_file open_file(const char *path)
{
    struct named_file file = {.path = path_resolve(path)};
    file.is_archive = archive_read(path, bytes_map(path), &file.archive);
    return file;
}

/* The first word that names the file, or the number of words. */
static size_t find_word(struct trace_reader *reader, const char *path)
{
    const char *const resolved = path_resolve(path);
    for (size_t i = 0; resolved && i < reader->command->count; i++) {
        /* The linker also finds libraries in folders that the command does not name. */
        if (!reader->files[i].path &&
            string_equal(reader->command->words[i].archive, path_base(path)))
            reader->files[i] = open_file(path);
        if (string_equal(reader->files[i].path, resolved))
            return i;
    }
    return reader->command->count;
}

static void add_input(struct trace_reader *reader, size_t word, const char *member,
                      struct bytes contents)
{
    struct link_input input = {
        .path = reader->files[word].path, .member = member, .contents = contents, .word = word};
    if (!linkage_read(contents, &input.linkage))
        return;
    input.has_ir = lto_find_embedded(contents, &input.ir);
    *ARENA_PUSH(reader->inputs.items, reader->inputs.count) = input;
}

/* Adds the members that `name` can mean. A thin archive's may be named by their own paths. */
static size_t add_members(struct trace_reader *reader, size_t word, const char *name, bool by_path)
{
    const struct archive *const archive = &reader->files[word].archive;
    size_t found = 0;
    for (const struct archive_member *it = archive->members; it < archive->members + archive->count;
         it++) {
        if (string_equal(by_path ? it->path : it->name, name)) {
            add_input(reader, word, it->name, it->contents);
            found++;
        }
    }
    reader->files[word].ambiguous |= found > 1;
    return found;
}

static void read_member(struct trace_reader *reader, const char *archive, const char *member)
{
    const size_t word = find_word(reader, archive);
    if (word == reader->command->count || add_members(reader, word, member, false) > 0)
        return;
    const char *const path = path_resolve(member);
    if (!path || add_members(reader, word, path, true) == 0)
        reader->inputs.incomplete = reader->files[word].ambiguous = true;
}

static void read_file(struct trace_reader *reader, const char *path)
{
    if (string_matches(path_base(path), "*.so *.so.*")) {
        if (!library_is_runtime(path) && !strings_contain(&reader->inputs.libraries, path))
            strings_add(&reader->inputs.libraries, path);
        return;
    }
    const size_t word = find_word(reader, path);
    if (word < reader->command->count) {
        add_input(reader, word, NULL, bytes_map(path));
        return;
    }
    const char *const resolved = path_resolve(path);
    for (size_t i = 0; resolved && i < reader->command->count; i++)
        if (add_members(reader, i, resolved, true) > 0)
            return;
}

/* GNU ld names a member as "(ARCHIVE)MEMBER", and gold and lld as "ARCHIVE(MEMBER)". */
static void read_line(struct trace_reader *reader, const char *line)
{
    const char *const open = strrchr(line, '(');
    const char *const close = strrchr(line, ')');
    if (file_is_regular(line))
        read_file(reader, line);
    else if (line[0] == '(' && close && close[1])
        read_member(reader, string_slice(line + 1, (size_t)(close - line - 1)), close + 1);
    else if (open && close && !close[1])
        read_member(reader, string_slice(line, (size_t)(open - line)),
                    string_slice(open + 1, (size_t)(close - open - 1)));
    else
        reader->inputs.incomplete |= string_ends(line, ".o");
}

/* An archive may be searched again after later words. Its members then follow what those loaded. */
static void place_inputs(struct trace_reader *reader)
{
    struct link_inputs *const inputs = &reader->inputs;
    size_t latest = 0;
    for (struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++) {
        it->ambiguous = reader->files[it->word].ambiguous;
        inputs->replaced[it->word] = !it->ambiguous;
        latest = it->word = it->word > latest ? it->word : latest;
    }
    for (size_t i = 0; i < reader->command->count; i++)
        if (reader->files[i].is_archive)
            inputs->replaced[i] =
                !reader->files[find_word(reader, reader->files[i].path)].ambiguous;
}

struct link_inputs link_inputs_read(const struct link_command *command, const char *trace)
{
    struct trace_reader reader = {.command = command,
                                  .files = arena_alloc(command->count, sizeof *reader.files),
                                  .inputs.replaced = arena_alloc(command->count, sizeof(bool))};
    for (size_t i = 0; i < command->count; i++)
        if (command->words[i].file)
            reader.files[i] = open_file(command->words[i].file);
    const struct strings lines = strings_split(trace, "\n");
    for (size_t i = 0; i < lines.count; i++)
        read_line(&reader, lines.items[i]);
    place_inputs(&reader);
    return reader.inputs;
}

static struct bytes contents_to_link(const struct link_input *input)
{
    return link_input_uses_ir(input) ? input->ir.contents : input->contents;
}

/* The file keeps its base name, by which --exclude-libs knows an archive. */
static bool add_file(const char *folder, const struct link_input *input, struct bytes contents,
                     struct strings *arguments)
{
    const char *const path = path_join(folder, path_base(input->path));
    if (input->member)
        strings_add(arguments, "-Wl,--push-state,--whole-archive");
    link_word_add(arguments, path, true);
    if (input->member)
        strings_add(arguments, "-Wl,--pop-state");
    return directory_remove(folder) && directory_make(folder) &&
           file_append(path, contents.data, contents.length);
}

/* Adds the input at `*next`, with the members of the same archive that follow it, and moves on. */
static bool add_inputs(const struct link_inputs *inputs, size_t *next, const char *top,
                       struct strings *arguments)
{
    const char *const folder = string_format("%s/%zu", top, *next);
    const struct link_input *const first = &inputs->items[(*next)++];
    if (first->ambiguous)
        return true;
    if (!first->member && !link_input_uses_ir(first)) {
        link_word_add(arguments, first->path, true);
        return true;
    }
    if (!first->member)
        return add_file(folder, first, first->ir.contents, arguments);
    while (*next < inputs->count && string_equal(inputs->items[*next].path, first->path))
        ++*next;
    struct text archive = {0};
    for (const struct link_input *it = first; it < inputs->items + *next; it++)
        archive_append(&archive, it->member, contents_to_link(it));
    return add_file(folder, first, (struct bytes){archive.data, archive.length}, arguments);
}

bool link_inputs_substitute(const struct link_inputs *inputs, const struct link_command *command,
                            const char *folder, struct strings *arguments)
{
    for (size_t i = 0, next = 0; i < command->count; i++) {
        if (!inputs->replaced[i])
            link_word_add(arguments, command->words[i].text, command->words[i].for_linker);
        while (next < inputs->count && inputs->items[next].word == i)
            if (!add_inputs(inputs, &next, folder, arguments))
                return false;
    }
    return true;
}
