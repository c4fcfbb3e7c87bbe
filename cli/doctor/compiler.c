/* Whether mlcc knows the compiler, and has a plugin that fits it. */
#include "base/error.h"
#include "base/files/file.h"
#include "cli/doctor/checks.h"
#include "cli/doctor/plugin_build.h"
#include "predict/protocol/plugin_job.h"

static void check_plugin(struct doctor *doctor, const struct compiler *compiler,
                         const struct identity *identity, enum family family)
{
    const char *const path = plugin_path(doctor->settings, identity);
    if (!path)
        doctor_report(doctor, "plugin", CHECK_WARNING,
                      "turned off, so mlcc decides per file, not per function",
                      "Remove the 'plugin' setting.");
    else if (plugin_check(compiler, family, path))
        doctor_report(doctor, "plugin", CHECK_OK, path, NULL);
    else if (settings_get(doctor->settings, SETTING_PLUGIN))
        doctor_report(doctor, "plugin", CHECK_PROBLEM,
                      string_format("%s; mlcc decides per file", error_last()),
                      "Correct or remove the 'plugin' setting.");
    else
        doctor_report(doctor, "plugin", file_is_regular(path) ? CHECK_PROBLEM : CHECK_WARNING,
                      string_format("%s; mlcc decides per file", error_last()),
                      string_format("Install %s, then run: mlcc doctor --build-plugin %s",
                                    plugin_headers_package(identity, family), compiler->path));
}

void check_compiler(struct doctor *doctor, const char *asked, bool build_plugin)
{
    const struct strings words = compiler_command(doctor->settings);
    struct compiler compiler;
    struct identity identity;
    enum family family;
    if (!compiler_find(asked ? asked : words.items[compiler_position(&words)], &compiler)) {
        doctor_report(doctor, "compiler", CHECK_PROBLEM, error_last(),
                      "Install GCC or Clang, or name it in MLCC_COMPILER.");
        return;
    }
    identity_probe(&compiler, &identity);
    const char *const what = string_format("%s is %s", compiler.path, identity_name(&identity));
    if (!identity_family(&identity, &family)) {
        doctor_report(doctor, "compiler", build_plugin ? CHECK_PROBLEM : CHECK_WARNING,
                      string_format("%s, so every call is passed through", what),
                      "Use GCC or Clang: CC='mlcc gcc', or MLCC_COMPILER=gcc.");
        return;
    }
    doctor->compiler = identity_name(&identity);
    doctor_report(doctor, "compiler", CHECK_OK, what, NULL);
    if (build_plugin && !plugin_build(doctor->settings, &compiler, &identity, family))
        doctor_report(
            doctor, "plugin", CHECK_PROBLEM, error_last(),
            string_format(
                "It needs a C++ compiler for this machine, and %s. Builds work without it.",
                plugin_headers_package(&identity, family)));
    else
        check_plugin(doctor, &compiler, &identity, family);
}
