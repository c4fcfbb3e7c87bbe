#include "measure/build/everyday_command.h"

#include "base/array.h"
#include "base/compiler/compiler.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"

#include <string.h>

static const char *quote_if_needed(const char *word)
{
    return strpbrk(word, " \t\n;&|<>()$`'\"\\*?[#~") ? string_quote(word) : word;
}

static const char *wrapper_name(void)
{
    const struct strings found = program_candidates("mlcc");
    const char *const own = layout_path(LAYOUT_WRAPPER);
    return found.count > 0 && string_equal(path_resolve(found.items[0]), own) ? "mlcc" : own;
}

/* A line of CMake's cache reads NAME:TYPE=VALUE. Returns NULL if there is none. */
static const char *cached(const char *cache, const char *name)
{
    const char *const line = strstr(cache, string_format("\n%s:", name));
    const char *const equals = line ? strchr(line, '=') : NULL;
    return equals ? string_slice(equals + 1, strcspn(equals + 1, "\n")) : NULL;
}

/* mlcc goes in front of the launchers that are set. Returns NULL if it is there already. */
static const char *set_launchers(const char *path, const char *top)
{
    static const char *const languages[] = {"C", "CXX"};
    static const char *const steps[] = {"COMPILER", "LINKER"};
    struct text cache = {0};
    struct text options = {0};
    file_read(path, &cache);
    for (size_t i = 0; i < COUNT_OF(languages) * COUNT_OF(steps); i++) {
        const char *const language = languages[i / COUNT_OF(steps)];
        const char *const name =
            string_format("CMAKE_%s_%s_LAUNCHER", language, steps[i % COUNT_OF(steps)]);
        const char *const old = cached(text_string(&cache), name);
        const struct strings launchers = strings_split(old ? old : "", ";");
        if (!cached(cache.data, string_format("CMAKE_%s_COMPILER", language)) ||
            (launchers.count > 0 && compiler_name_is_wrapper(launchers.items[0])))
            continue;
        text_format(&options, " -D%s=%s", name,
                    quote_if_needed(launchers.count > 0
                                        ? string_format("%s;%s", wrapper_name(), old)
                                        : wrapper_name()));
    }
    const char *const folder = path_relative(path_directory(path), top);
    return options.length > 0
               ? string_format("cmake%s %s", options.data, quote_if_needed(*folder ? folder : "."))
               : NULL;
}

static const char *cmake_cache_of(const struct program *program)
{
    for (const struct program_unit *it = program->units; it < program->units + program->unit_count;
         it++)
        if (it->step.outputs.count > 0 && strstr(it->step.outputs.items[0], "/CMakeFiles/"))
            return path_find_upward(path_directory(it->step.outputs.items[0]), "CMakeCache.txt");
    return NULL;
}

struct everyday_command everyday_command_for(const struct builder *builder,
                                             const struct program *program)
{
    const char *const build = builder->request->build;
    const char *const cache = cmake_cache_of(program);
    if (cache && !file_is_regular(session_path(builder->session, TRIAL_INTERCEPTED)))
        return (struct everyday_command){EVERYDAY_BUILD_AS_BEFORE, build};
    const char *const configure = cache ? set_launchers(cache, builder->session->top) : NULL;
    if (configure)
        return (struct everyday_command){EVERYDAY_CONFIGURE_ONCE, configure};
    const bool is_simple = !strpbrk(build, "\n;&|()") && !memchr(build, '=', strcspn(build, " "));
    return (struct everyday_command){
        EVERYDAY_BUILD_THIS_WAY,
        string_format("%s exec %s", quote_if_needed(wrapper_name()),
                      is_simple ? build : string_format("sh -c %s", string_quote(build)))};
}
