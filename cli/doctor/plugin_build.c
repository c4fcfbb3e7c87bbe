#include "cli/doctor/plugin_build.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "predict/protocol/plugin_job.h"
#include "predict/protocol/plugin_protocol.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *plugin_headers_package(const struct identity *identity, enum family family)
{
    const int major = (int)strcspn(identity->version, ".");
    if (family == FAMILY_CLANG)
        return string_format("LLVM's headers (llvm-%.*s-dev)", major, identity->version);
    return string_format("GCC's plugin headers (gcc-%.*s-plugin-dev, or the one for %s)", major,
                         identity->version, identity->target);
}

static const char *find_headers(const struct compiler *compiler, const struct identity *identity,
                                enum family family)
{
    if (family == FAMILY_GCC) {
        const char *const folder =
            path_join(compiler_ask(compiler, "-print-file-name=plugin"), "include");
        return file_is_regular(path_join(folder, "gcc-plugin.h")) ? folder : NULL;
    }
    const char *const config = compiler_llvm_tool(compiler, identity->version, "llvm-config");
    const struct compiler tool = {.path = config, .name = config};
    const char *const folder = compiler_ask(&tool, "--includedir");
    /* A plugin that was built with another version's headers would crash. */
    return string_after(compiler_ask(&tool, "--version"), identity->version) &&
                   file_is_regular(path_join(folder, "llvm/Passes/PassBuilder.h"))
               ? folder
               : NULL;
}

/* One file includes all of a plugin's sources, because reading the compiler's headers takes most of
 * the time. */
static bool compile(enum family family, const char *headers, const char *output)
{
    const char *const root = layout_path(LAYOUT_PLUGIN_SOURCES);
    struct compiler host;
    if (!compiler_find("c++", &host))
        return false;
    struct child child = compiler_scratch_run(&host);
    const struct strings options = strings_split(
        string_format(
            "-std=gnu++17 -O1 -w -fPIC -shared -fno-rtti -fno-exceptions -Wl,--as-needed %s",
            family == FAMILY_GCC ? "-static-libstdc++ -static-libgcc" : ""),
        " ");
    strings_extend(&child.arguments, &options);
    const char *const rest[] = {
        "-I",
        root,
        "-isystem",
        headers,
        "-o",
        output,
        "-Xlinker",
        string_format("--version-script=%s/plugins/common/exports.map", root),
        layout_path(LAYOUT_PLUGIN_SUPPORT),
        path_join(root, family == FAMILY_GCC ? "gcc.cc" : "llvm.cc"),
        NULL};
    for (size_t i = 0; rest[i]; i++)
        strings_add(&child.arguments, rest[i]);
    return child_run(&child) || error_set("the plugin does not compile: %s", error_last());
}

bool plugin_build(const struct settings *settings, const struct compiler *compiler,
                  const struct identity *identity, enum family family)
{
    const char *const path = plugin_built_path(settings, identity);
    if (!path)
        return error_set("there is no home folder to keep a plugin in; set MLCC_DIR");
    const char *const headers = find_headers(compiler, identity, family);
    if (!headers)
        return error_set("%s has no plugin headers", identity_name(identity));
    /* GCC names a plugin after its file, so only the folder can differ. */
    const char *const folder = string_format("%s/new-%d", path_directory(path), (int)getpid());
    const char *const fresh = path_join(folder, PROTOCOL_PLUGIN_FILE);
    const bool done = directory_make(folder) && compile(family, headers, fresh) &&
                      plugin_check(compiler, family, fresh) &&
                      (rename(fresh, path) == 0 || error_from_errno("write", path));
    const char *const why = string_copy(error_last());
    directory_remove(folder);
    return done || error_set("%s", why);
}
