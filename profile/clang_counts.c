#include "profile/clang_counts.h"

#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <string.h>

/* A process that is killed while it writes leaves a file that cannot be read. */
#define SKIP_DAMAGED "-failure-mode=all"

/* With an `output` of "-", `text` gets the result. */
static bool merge(const struct program *program, const char *options, const char *input,
                  const char *output, struct text *text)
{
    struct compiler compiler;
    if (!compiler_find(program->driver, &compiler))
        return false;
    const char *const version = string_after(program->compiler, "clang-");
    const struct strings found =
        program_candidates(compiler_llvm_tool(&compiler, version, "llvm-profdata"));
    if (found.count == 0)
        return error_set("%s has no llvm-profdata; install its llvm package", program->compiler);
    struct child child = {.path = found.items[0], .streams = STREAMS_CAPTURED};
    child.arguments = strings_split(string_format("llvm-profdata merge -j=1 %s -o", options), " ");
    strings_add(&child.arguments, output);
    strings_add(&child.arguments, input);
    const bool done = child_run(&child) || error_set("llvm-profdata failed: %s", error_last());
    *text = child.output[0];
    return done;
}

/* The text has lines for its settings, which start with ':', and then a paragraph for each
 * function, which starts with its name. Cuts off the settings, and returns the paragraphs. */
static struct strings paragraphs_of(struct text *text)
{
    struct strings paragraphs = {0};
    char *at = text_string(text);
    while (*at == ':' || *at == '#')
        at += strcspn(at, "\n") + (strchr(at, '\n') != NULL);
    text->length = (size_t)(at - text_string(text));
    for (const char *end; (end = strstr(at, "\n\n")); at += end + 2 - at)
        strings_add(&paragraphs, string_slice(at, (size_t)(end + 2 - at)));
    return paragraphs;
}

/* A local function's name starts with that of its file, which the plugin has emptied. */
static const char *symbol_of(const char *paragraph)
{
    const char *const local = string_after(paragraph, "<unknown>");
    const char *const name = local ? local + 1 : paragraph;
    return string_slice(name, strcspn(name, "\n"));
}

static struct strings symbols_in(struct text *text)
{
    const struct strings paragraphs = paragraphs_of(text);
    struct strings symbols = {0};
    for (size_t i = 0; i < paragraphs.count; i++)
        strings_add(&symbols, symbol_of(paragraphs.items[i]));
    strings_sort_unique(&symbols);
    return symbols;
}

bool clang_counts_list(const struct program *program, const char *raw, struct strings *ran)
{
    struct strings files = {0};
    struct text text = {0};
    directory_list(raw, &files);
    if (files.count > 0 && !merge(program, SKIP_DAMAGED " -sparse -text", raw, "-", &text))
        return false;
    *ran = symbols_in(&text);
    return true;
}

struct strings clang_counts_symbols(const struct program *program, const char *path)
{
    struct text text = {0};
    return merge(program, "-text", path, "-", &text) ? symbols_in(&text) : (struct strings){0};
}

bool clang_counts_carry(const struct program *program, const char *old,
                        const struct strings *symbols, const char *raw)
{
    struct text text = {0};
    if (symbols->count == 0)
        return true;
    if (!merge(program, "-text", old, "-", &text))
        return false;
    const struct strings paragraphs = paragraphs_of(&text);
    for (size_t i = 0; i < paragraphs.count; i++)
        if (strings_sorted_contain(symbols, symbol_of(paragraphs.items[i])))
            text_add(&text, paragraphs.items[i]);
    return file_publish(path_join(raw, "earlier.proftext"), text.data, text.length);
}

bool clang_counts_merge(const struct program *program, const char *raw, bool sparse,
                        const char *merged)
{
    return merge(program, sparse ? SKIP_DAMAGED " -sparse" : SKIP_DAMAGED, raw, merged,
                 &(struct text){0});
}
