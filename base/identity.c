#include "base/identity.h"

#include <string.h>

struct child compiler_private_run(const struct compiler *compiler)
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

/* What the compiler prints for these options, or "" if it fails. */
static const char *ask(const struct compiler *compiler, const char *options)
{
    struct child child = compiler_private_run(compiler);
    const struct strings words = strings_split(options, " ");
    strings_extend(&child.arguments, &words);
    child.time_limit = 60;
    return child_run(&child) ? string_trim(text_string(&child.output[0])) : "";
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
    *identity = (struct identity){"unknown", "", "", ""};
    const char *const macros = ask(compiler, "-E -dM -x c /dev/null");
    if (macro_value(macros, "__clang__")) {
        identity->family = "clang";
        return true;
    }
    const char *const major = macro_value(macros, "__GNUC__");
    const char *const minor = macro_value(macros, "__GNUC_MINOR__");
    const char *const patch = macro_value(macros, "__GNUC_PATCHLEVEL__");
    if (!major || !minor || !patch)
        return *macros != '\0';
    /* Many compilers define GCC's macros, but only GCC has a cc1 to point at. */
    const char *const backend = ask(compiler, "-print-prog-name=cc1");
    const char *const target = ask(compiler, "-dumpmachine");
    if (string_ends(backend, "/cc1") && *target && !strpbrk(target, "/\n"))
        *identity = (struct identity){"gcc", string_format("%s.%s.%s", major, minor, patch), target,
                                      backend};
    return *backend && *target;
}

char *identity_name(const struct identity *identity)
{
    if (!*identity->version)
        return string_copy(identity->family);
    return string_format("%s-%s-%s", identity->family, identity->version, identity->target);
}
