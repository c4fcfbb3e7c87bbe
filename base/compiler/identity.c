#include "base/compiler/identity.h"

#include <string.h>

struct child compiler_scratch_run(const struct compiler *compiler)
{
    struct child child = {
        .path = compiler->path,
        .environment =
            strings_split("DEPENDENCIES_OUTPUT SUNPRO_DEPENDENCIES CCACHE_DISABLE=1", " "),
        .streams = STREAMS_CAPTURED,
    };
    strings_add(&child.arguments, compiler->name);
    if (compiler->marker)
        strings_add(&child.environment, compiler->marker);
    return child;
}

const char *compiler_ask(const struct compiler *compiler, const char *options)
{
    struct child child = compiler_scratch_run(compiler);
    const struct strings words = strings_split(options, " ");
    strings_extend(&child.arguments, &words);
    child.time_limit = 60;
    return child_run(&child) ? string_trim(text_string(&child.output[0])) : "";
}

/* Debian's Clang 15 and 16 answer a bare name with the default version's program. */
const char *compiler_llvm_tool(const struct compiler *compiler, const char *version,
                               const char *name)
{
    const char *const versioned =
        compiler_ask(compiler, string_format("-print-prog-name=%s-%.*s", name,
                                             (int)strcspn(version, "."), version));
    return *versioned == '/' ? versioned
                             : compiler_ask(compiler, string_format("-print-prog-name=%s", name));
}

static const char *macro_value(const char *macros, const char *name)
{
    const char *const definition = string_format("#define %s ", name);
    const char *const found = strstr(macros, definition);
    if (!found)
        return NULL;
    const char *const value = found + strlen(definition);
    return string_slice(value, strcspn(value, "\n"));
}

bool identity_probe(const struct compiler *compiler, struct identity *identity)
{
    static const char *const version_macros[FAMILY_COUNT][3] = {
        {"__GNUC__", "__GNUC_MINOR__", "__GNUC_PATCHLEVEL__"},
        {"__clang_major__", "__clang_minor__", "__clang_patchlevel__"}};
    *identity = (struct identity){"unknown", "", "", ""};
    const char *const macros = compiler_ask(compiler, "-E -dM -x c /dev/null");
    const bool clang = macro_value(macros, "__clang__");
    const char *parts[3];
    for (size_t i = 0; i < 3; i++)
        if (!(parts[i] = macro_value(macros, version_macros[clang][i])))
            return *macros != '\0';
    /* Many compilers define GCC's macros, but only GCC has a cc1 to point at. */
    const char *const backend =
        compiler_ask(compiler, clang ? "-print-prog-name=clang" : "-print-prog-name=cc1");
    const char *const target = compiler_ask(compiler, "-dumpmachine");
    if ((clang || string_ends(backend, "/cc1")) && *target && !strpbrk(target, "/\n"))
        *identity = (struct identity){clang ? "clang" : "gcc",
                                      string_format("%s.%s.%s", parts[0], parts[1], parts[2]),
                                      target, backend};
    return *backend && *target;
}

bool identity_family(const struct identity *identity, enum family *family)
{
    *family = family_of_compiler(identity->family);
    return *identity->version != '\0';
}

enum family family_of_compiler(const char *name)
{
    return string_after(name, "clang") ? FAMILY_CLANG : FAMILY_GCC;
}

char *identity_name(const struct identity *identity)
{
    if (!*identity->version)
        return string_copy(identity->family);
    return string_format("%s-%s-%s", identity->family, identity->version, identity->target);
}
