/* Some configure scripts choose their flags for PGO, LTO or warnings by the name in $CC. A bare
 * `mlcc` matches none of their cases, and they go on without those flags. */
#include "base/files/file.h"
#include "base/files/path.h"
#include "cli/doctor/checks.h"

#include <string.h>

static struct strings lines_of(const char *path)
{
    struct text contents = {0};
    if (path)
        file_read(path, &contents);
    return strings_split(text_string(&contents), "\n");
}

/* Whether a line such as CC='/usr/bin/mlcc' names the wrapper and no compiler. */
static bool assigns_bare_wrapper(const char *line)
{
    const struct strings words = strings_split(line, "='\" \t");
    return words.count >= 2 && string_matches(words.items[0], "CC CXX") &&
           string_matches(path_base(words.items[1]), "mlcc mlc++") &&
           (words.count == 2 || words.items[2][0] == '-');
}

/* Autoconf logs the command, as in "  $ ../src/configure --prefix=/usr". */
static const char *script_of(const char *folder, const struct strings *log)
{
    for (size_t i = 0; i < log->count; i++) {
        const struct strings words = strings_split(log->items[i], " ");
        if (words.count >= 2 && string_equal(words.items[0], "$"))
            return path_join(folder, words.items[1]);
    }
    return path_join(folder, "configure");
}

/* Libtool's part of a script has such cases too, but on its own `cc_basename`, and only for what it
 * also finds out by testing. */
static bool goes_by_compiler_name(const char *script)
{
    const struct strings lines = lines_of(script);
    bool in_case = false;
    for (size_t i = 0; i < lines.count; i++) {
        const char *const line = lines.items[i];
        if (strstr(line, "case "))
            in_case = string_matches(line, "*case*$CC* *case*${CC* *case*$CXX* *case*${CXX*");
        if (in_case && string_matches(line, "*gcc\\**)* *clang\\**)* *g++\\**)*"))
            return true;
        in_case &= !strstr(line, "esac");
    }
    return false;
}

void check_configure(struct doctor *doctor)
{
    const char *const current = path_resolve(".");
    const char *const path = current ? path_find_upward(current, "config.log") : NULL;
    const struct strings log = lines_of(path);
    bool bare = false;
    for (size_t i = 0; !bare && i < log.count; i++)
        bare = assigns_bare_wrapper(log.items[i]);
    const char *const script = bare ? script_of(path_directory(path), &log) : NULL;
    if (!script || !goes_by_compiler_name(script))
        return;
    doctor_report(doctor, "configure", CHECK_WARNING,
                  string_format("'%s' chooses flags by the compiler's name, and was given a bare "
                                "mlcc, so the build may have lost its own PGO or LTO",
                                script),
                  doctor->compiler && string_after(doctor->compiler, "clang")
                      ? "Configure again with CC=mlcc-clang CXX=mlcc-clang++."
                      : "Configure again with CC=mlcc-gcc CXX=mlcc-g++.");
}
