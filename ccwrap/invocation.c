#include "ccwrap/invocation.h"

#include "base/error.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/intercept_protocol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char subcommands[] =
    "check clean compare config doctor eject exec explain export help import "
    "profile report run stamp stats tune version";

static bool is_own_name(const char *name)
{
    return (string_after(name, "mlcc") || string_after(name, "mlc++")) &&
           !compiler_behind_wrapper(name);
}

void invocation_exec_subcommand(int argc, char **argv)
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

/* A first argument is either a compiler or one of its inputs. Being executable is not enough to
 * tell: on some file systems every file is. */
static bool names_compiler(const char *word)
{
    const char *const suffix = path_suffix(word);
    const bool like_program =
        !*suffix || (string_matches(suffix, ".[0-9]* .sh .py .pl .real") && !strstr(word, ".so."));
    return word[0] != '-' && word[0] != '@' && like_program &&
           (compiler_name_is_known(word) || program_candidates(word).count > 0);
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

/* The command with its compiler in front, as if the user had named it. */
static struct strings words_with_compiler(const struct settings *settings, int argc, char **argv)
{
    const char *const program = path_base(argv[0]);
    struct strings words = {0};
    int next = 1;
    if (!is_own_name(program)) {
        strings_add(&words, program);
    } else {
        while (next < argc && compiler_name_is_wrapper(argv[next]))
            next++; /* both the launcher and the compiler are mlcc */
        if (next == argc || !names_compiler(argv[next]))
            words = compiler_command(settings);
        if (words.count > 0 && string_after(program, "mlc++")) {
            const char **const name = &words.items[compiler_position(&words)];
            *name = cplusplus_sibling(*name);
        }
    }
    while (next < argc)
        strings_add(&words, argv[next++]);
    return words;
}

bool invocation_read(struct call *call, int argc, char **argv)
{
    if (getenv(INTERCEPT_VARIABLE))
        setenv(INTERCEPT_VARIABLE, "", true);
    const struct strings words = words_with_compiler(&call->settings, argc, argv);
    if (words.count == 0)
        return error_set("no compiler is named");
    const bool launched = compiler_position(&words) == 1 && names_compiler(words.items[1]);
    if (launched)
        strings_add(&call->launcher, words.items[0]);
    const char *const behind = compiler_behind_wrapper(words.items[launched]);
    const char *const name = behind ? behind : words.items[launched];
    call->arguments = (struct strings){words.items + launched + 1, words.count - launched - 1};

    const char *const prefix = settings_get(&call->settings, SETTING_PREFIX);
    if (prefix && call->launcher.count == 0 && !getenv(COMPILER_LOOP_MARKER))
        call->launcher = strings_split(prefix, " \t");
    if (call->launcher.count > 0 && program_candidates(call->launcher.items[0]).count == 0)
        call->launcher.count = 0; /* the build can do without; `mlcc doctor` reports it */
    if (call->mode.bypasses_launcher)
        call->launcher.count = 0;
    return compiler_find(name, &call->compiler);
}
