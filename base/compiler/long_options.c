#include "base/compiler/long_options.h"

#include "base/array.h"
#include "base/compiler/driver_options.h"

#include <string.h>

/* The first row that fits counts. A short spelling that ends in a space takes its value as a word
 * of its own. */
static const struct spelling {
    const char *name, *shorter;
    enum option_value value;
} spellings[] = {
    {"--all-warnings", "-Wall", VALUE_NONE},
    {"--ansi", "-ansi", VALUE_NONE},
    {"--assemble", "-S", VALUE_NONE},
    {"--assert", "-A ", VALUE_LONG},
    {"--comments", "-C", VALUE_NONE},
    {"--comments-in-macros", "-CC", VALUE_NONE},
    {"--compile", "-c", VALUE_NONE},
    {"--debug", "-g", VALUE_NONE},
    {"--debug=", "-g", VALUE_JOINED},
    {"--define-macro", "-D ", VALUE_LONG},
    {"--dependencies", "-M", VALUE_NONE},
    {"--dump", "-d", VALUE_LONG},
    {"--dumpbase", "-dumpbase ", VALUE_LONG},
    {"--dumpbase-ext", "-dumpbase-ext ", VALUE_LONG},
    {"--dumpdir", "-dumpdir ", VALUE_LONG},
    {"--entry", "-e ", VALUE_LONG},
    {"--extra-warnings", "-Wextra", VALUE_NONE},
    {"--for-assembler", "-Xassembler ", VALUE_LONG},
    {"--for-linker", "-Xlinker ", VALUE_LONG},
    {"--force-link", "-u ", VALUE_LONG},
    {"--imacros", "-imacros ", VALUE_LONG},
    {"--include", "-include ", VALUE_LONG},
    {"--include-barrier", "-I-", VALUE_NONE},
    {"--include-directory", "-I ", VALUE_LONG},
    {"--include-directory-after", "-idirafter ", VALUE_LONG},
    {"--include-prefix", "-iprefix ", VALUE_LONG},
    {"--include-with-prefix", "-iwithprefix ", VALUE_LONG},
    {"--include-with-prefix-after", "-iwithprefix ", VALUE_LONG},
    {"--include-with-prefix-before", "-iwithprefixbefore ", VALUE_LONG},
    {"--language", "-x ", VALUE_LONG},
    {"--library-directory", "-L ", VALUE_LONG},
    {"--machine", "-m", VALUE_LONG},
    {"--machine-", "-m", VALUE_JOINED},
    {"--no-canonical-prefixes", "-no-canonical-prefixes", VALUE_NONE},
    {"--no-integrated-cpp", "-no-integrated-cpp", VALUE_NONE},
    {"--no-line-commands", "-P", VALUE_NONE},
    {"--no-standard-includes", "-nostdinc", VALUE_NONE},
    {"--no-standard-libraries", "-nostdlib", VALUE_NONE},
    {"--no-warnings", "-w", VALUE_NONE},
    {"--output", "-o ", VALUE_LONG},
    {"--pass-exit-codes", "-pass-exit-codes", VALUE_NONE},
    {"--pedantic", "-pedantic", VALUE_NONE},
    {"--pedantic-errors", "-pedantic-errors", VALUE_NONE},
    {"--pie", "-pie", VALUE_NONE},
    {"--pipe", "-pipe", VALUE_NONE},
    {"--prefix", "-B ", VALUE_LONG},
    {"--preprocess", "-E", VALUE_NONE},
    {"--print-missing-file-dependencies", "-MG", VALUE_NONE},
    {"--profile", "-p", VALUE_NONE},
    {"--shared", "-shared", VALUE_NONE},
    {"--specs", "-specs=", VALUE_LONG},
    {"--static", "-static", VALUE_NONE},
    {"--static-pie", "-static-pie", VALUE_NONE},
    {"--symbolic", "-symbolic", VALUE_NONE},
    {"--time", "-time", VALUE_NONE},
    {"--trace-includes", "-H", VALUE_NONE},
    {"--traditional", "-traditional", VALUE_NONE},
    {"--traditional-cpp", "-traditional-cpp", VALUE_NONE},
    {"--trigraphs", "-trigraphs", VALUE_NONE},
    {"--undefine-macro", "-U ", VALUE_LONG},
    {"--user-dependencies", "-MM", VALUE_NONE},
    {"--verbose", "-v", VALUE_NONE},
    {"--warn-", "-W", VALUE_JOINED},
    {"--write-dependencies", "-MD", VALUE_NONE},
    {"--write-user-dependencies", "-MMD", VALUE_NONE},
};

static const struct spelling *find_spelling(const char *word, bool is_last)
{
    for (const struct spelling *it = spellings; it < spellings + COUNT_OF(spellings); it++) {
        const char *const rest = string_after(word, it->name);
        if (rest && (it->value == VALUE_JOINED || (it->value == VALUE_LONG && *rest == '=') ||
                     (!*rest && !(it->value == VALUE_LONG && is_last))))
            return it;
    }
    return NULL;
}

/* GCC takes the start of a long option's name for the whole. */
static bool may_be_abbreviation(const char *word)
{
    const char *const name = string_slice(word, strcspn(word, "="));
    size_t count;
    const struct driver_option_rule *const rules = driver_option_rules(&count);
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found = found || string_after(rules[i].name, name);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        found = found || string_after(spellings[i].name, name);
    return found;
}

static void add_shortened(struct strings *out, const struct spelling *spelling, const char *value)
{
    if (!string_ends(spelling->shorter, " ")) {
        strings_add(out, string_format("%s%s", spelling->shorter, value));
        return;
    }
    strings_add(out, string_slice(spelling->shorter, strlen(spelling->shorter) - 1));
    strings_add(out, value);
}

struct strings long_options_shorten(const struct strings *words, const char **gcc_only)
{
    struct strings out = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        const bool is_last = i + 1 == words->count;
        const bool is_long = string_after(word, "--") != NULL;
        const struct spelling *const spelling = is_long ? find_spelling(word, is_last) : NULL;
        if (spelling) {
            const char *value = word + strlen(spelling->name);
            if (spelling->value == VALUE_LONG)
                value = *value ? value + 1 : words->items[++i];
            add_shortened(&out, spelling, value);
            continue;
        }
        if (is_long && string_equal(driver_option_find(word)->name, "--") &&
            !may_be_abbreviation(word)) {
            *gcc_only = word;
            word = string_format("-f%s", word + 2);
        }
        strings_add(&out, word);
        if (*word == '-' && !is_last && driver_option_takes_next(driver_option_find(word), word))
            strings_add(&out, words->items[++i]);
    }
    return out;
}
