#include "ccwrap/invocation.h"

#include "base/error.h"
#include "base/layout.h"
#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char subcommands[] = "clean compare config doctor explain help stats version";

static bool is_own_name(const char *name)
{
    return string_after(name, "mlcc") || string_after(name, "mlc++");
}

void invocation_hand_over(int argc, char **argv)
{
    if (!is_own_name(path_base(argv[0])))
        return;
    /* Configure scripts ask the compiler for --help too, but never on a terminal. */
    const bool wants_help = (argc == 1 || (argc == 2 && string_equal(argv[1], "--help"))) &&
                            isatty(STDOUT_FILENO) && isatty(STDERR_FILENO);
    if (!wants_help && (argc < 2 || argv[1][0] == '-' || !string_matches(argv[1], subcommands)))
        return;
    const char *const tool = layout_path(LAYOUT_TOOL);
    execv(tool, wants_help ? (char *[]){argv[0], "help", NULL} : argv);
    error_from_errno("run", tool);
    fprintf(stderr, "mlcc: %s\n", error_last());
    exit(127);
}

/* A first argument is either a compiler or one of its inputs. */
static bool names_compiler(const char *word)
{
    if (word[0] == '-' || word[0] == '@' || string_matches(word, "*.[coasSi] *.so *.so.*"))
        return false;
    return compiler_name_is_known(word) || program_candidates(word).count > 0;
}

static void push_front(struct strings *arguments, const char **words, size_t count)
{
    const struct strings rest = *arguments;
    *arguments = (struct strings){0};
    strings_extend(arguments, &(const struct strings){words, count});
    strings_extend(arguments, &rest);
}

static void drop_front(struct strings *arguments)
{
    arguments->items++;
    arguments->count--;
}

/* Puts the compiler's name, as if the user had given it, in front of `words`. */
static void spell_out_compiler(const struct call *call, const char *program, struct strings *words)
{
    const char *const setting = settings_get(&call->settings, SETTING_COMPILER);
    const char *name = string_after(program, "mlc++") ? "c++" : "cc";
    if (!is_own_name(program)) {
        push_front(words, &program, 1);
    } else if (words->count > 0 && names_compiler(words->items[0])) {
        return;
    } else if (!setting || getenv(COMPILER_LOOP_MARKER)) {
        push_front(words, &name, 1);
    } else if (program_candidates(setting).count > 0) {
        name = setting; /* its path may have a space in it */
        push_front(words, &name, 1);
    } else {
        const struct strings given = strings_split(setting, " \t");
        push_front(words, given.items, given.count);
    }
}

/* The `compiler` setting names a C compiler; mlc++ takes its sibling. */
static const char *cplusplus_sibling(const char *name)
{
    static const char *const pairs[][2] = {{"clang", "clang++"}, {"gcc", "g++"}, {"cc", "c++"}};
    const char *const base = path_base(name);
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs && !strstr(base, "++"); i++) {
        const char *const found = strstr(base, pairs[i][0]);
        if (found)
            return string_format("%.*s%s%s", (int)(found - name), name, pairs[i][1],
                                 found + strlen(pairs[i][0]));
    }
    return name;
}

bool invocation_read(struct call *call, int argc, char **argv)
{
    const char *const program = path_base(argv[0]);
    struct strings words = {(const char **)argv + 1, (size_t)argc - 1};
    while (words.count > 0 && is_own_name(program) &&
           string_equal(path_base(words.items[0]), "mlcc"))
        drop_front(&words); /* both the launcher and the compiler are mlcc */
    const size_t given = words.count;
    spell_out_compiler(call, program, &words);
    const bool implied = words.count > given;
    if (words.count > 1 && compiler_name_is_launcher(words.items[0]) &&
        names_compiler(words.items[1])) {
        strings_add(&call->launcher, words.items[0]);
        drop_front(&words);
    }
    if (words.count == 0)
        return error_set("the 'compiler' setting names no compiler");
    const char *name = words.items[0];
    if (implied && string_after(program, "mlc++"))
        name = cplusplus_sibling(name);
    drop_front(&words);
    call->arguments = words;

    const char *const prefix = settings_get(&call->settings, SETTING_PREFIX);
    if (prefix && call->launcher.count == 0 && !getenv(COMPILER_LOOP_MARKER))
        call->launcher = strings_split(prefix, " \t");
    if (call->launcher.count > 0 && program_candidates(call->launcher.items[0]).count == 0)
        call->launcher.count = 0; /* the build can do without; `mlcc doctor` reports it */
    return compiler_find(name, &call->compiler);
}
