#include "base/compiler/driver_query.h"

#include "base/compiler/identity.h"
#include "base/compiler/response_file.h"
#include "base/files/path.h"

#include <string.h>

struct strings driver_query_compile(const struct compiler *compiler,
                                    const struct strings *arguments)
{
    struct child child = compiler_scratch_run(compiler);
    child.time_limit = 60;
    strings_add(&child.arguments, "-###");
    strings_extend(&child.arguments, arguments);
    const struct strings lines =
        strings_split(child_run(&child) ? text_string(&child.output[1]) : "", "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const struct strings words = response_split(string_copy(lines.items[i]));
        if (*lines.items[i] == ' ' && words.count > 1 &&
            (string_matches(path_base(words.items[0]), "cc1 cc1plus") ||
             string_equal(words.items[1], "-cc1")))
            return words;
    }
    return (struct strings){0};
}

/* A link has no source, but with LTO its options still decide the code. */
static struct strings query(const struct compiler *compiler, const struct command *command,
                            bool with_setup)
{
    const bool cplusplus = command->sources.count > 0 && command->cplusplus[0];
    const struct strings rest =
        strings_split(cplusplus ? "-S -xc++ /dev/null -o -" : "-S -xc /dev/null -o -", " ");
    struct strings arguments = {0};
    for (size_t i = 0; i < command->options.count; i++)
        if (with_setup || !strings_contain(&command->driver_setup, command->options.items[i]))
            strings_add(&arguments, command->options.items[i]);
    strings_extend(&arguments, &rest);
    return driver_query_compile(compiler, &arguments);
}

static bool is_about_code(const char *word)
{
    return string_matches(word, "-[fmO]* --param=* -p -pg -D__KERNEL__*");
}

static bool is_overruled(const struct strings *words, size_t index)
{
    const char *const subject = option_subject(words->items[index]);
    for (size_t later = index + 1; later < words->count; later++)
        if (string_equal(option_subject(words->items[later]), subject))
            return !string_after(subject, "-fplugin");
    return false;
}

enum reason driver_query_add_options(const struct compiler *compiler,
                                     const struct strings *arguments, struct command *command)
{
    const struct strings with = query(compiler, command, true);
    const struct strings without = query(compiler, command, false);
    /* mlcc has identified the compiler proper that runs without them, and has a plugin for it. */
    bool known = with.count > 0 && without.count > 0 &&
                 string_equal(path_resolve(with.items[0]), path_resolve(without.items[0]));
    for (size_t i = 1; known && i < without.count; i++)
        known = !string_after(without.items[i], "-O") || strings_contain(&with, without.items[i]);
    const char *const cause = strings_join(&command->driver_setup, " ");
    struct strings all = {0};
    strings_extend(&all, arguments);
    for (size_t i = 1; known && i < with.count; i++)
        if (is_about_code(with.items[i]) && !strings_contain(&without, with.items[i]) &&
            !is_overruled(&with, i))
            strings_add(&all, with.items[i]);
    const enum reason reason =
        known ? command_read(&all, compiler->cplusplus, command) : REASON_UNKNOWN_OPTIONS;
    if (!known || command->cause)
        command->cause = known ? string_format("%s, from %s", command->cause, cause) : cause;
    return reason;
}
