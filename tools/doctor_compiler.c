/* Whether mlcc knows the compiler, and has a plugin that fits it. */
#include "base/error.h"
#include "base/file.h"
#include "predict/decision/plugin_job.h"
#include "tools/doctor_checks.h"
#include "tools/plugin_build.h"

static void check_plugin(struct examination *exam, const struct compiler *compiler,
                         const struct identity *identity, enum family family)
{
    const char *const path = plugin_path(exam->settings, identity);
    if (!path)
        report(exam, "plugin", WARNING, "turned off, so mlcc decides per file, not per function",
               "Remove the 'plugin' setting.");
    else if (plugin_check(compiler, family, path))
        report(exam, "plugin", FINE, path, NULL);
    else if (settings_get(exam->settings, SETTING_PLUGIN))
        report(exam, "plugin", PROBLEM, string_format("%s; mlcc decides per file", error_last()),
               "Correct or remove the 'plugin' setting.");
    else
        report(exam, "plugin", file_is_regular(path) ? PROBLEM : WARNING,
               string_format("%s; mlcc decides per file", error_last()),
               string_format("Install %s, then run: mlcc doctor --build-plugin %s",
                             plugin_headers_package(identity, family), compiler->path));
}

void check_compiler(struct examination *exam, const char *asked, bool build_plugin)
{
    const struct strings words = compiler_command(exam->settings);
    struct compiler compiler;
    struct identity identity;
    enum family family;
    if (!compiler_find(asked ? asked : words.items[compiler_position(&words)], &compiler)) {
        report(exam, "compiler", PROBLEM, error_last(),
               "Install GCC or Clang, or name it in MLCC_COMPILER.");
        return;
    }
    identity_probe(&compiler, &identity);
    const char *const what = string_format("%s is %s", compiler.path, identity_name(&identity));
    if (!identity_family(&identity, &family)) {
        report(exam, "compiler", build_plugin ? PROBLEM : WARNING,
               string_format("%s, so every call is passed through", what),
               "Use GCC or Clang: CC='mlcc gcc', or MLCC_COMPILER=gcc.");
        return;
    }
    exam->compiler = identity_name(&identity);
    report(exam, "compiler", FINE, what, NULL);
    if (build_plugin && !plugin_build(exam->settings, &compiler, &identity, family))
        report(exam, "plugin", PROBLEM, error_last(),
               string_format(
                   "It needs a C++ compiler for this machine, and %s. Builds work without it.",
                   plugin_headers_package(&identity, family)));
    else
        check_plugin(exam, &compiler, &identity, family);
}
