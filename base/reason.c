#include "base/reason.h"

#include <stddef.h>

#define SEE_LOG "build with MLCC_LOG=FILE to see why"

static const struct {
    const char *name;
    bool trouble;
    const char *summary, *cure;
} reasons[REASON_COUNT] = {
    [REASON_NONE] = {"none", false, "", NULL},
    [REASON_QUERY] = {"query", false, "a query such as --version, or no input", NULL},
    [REASON_PREPROCESS] = {"preprocess", false, "preprocessing only", NULL},
    [REASON_LINK] = {"link", false, "linking only", NULL},
    [REASON_NO_OBJECT] = {"no_object", false, "no object is produced", NULL},
    [REASON_LANGUAGE] = {"language", false, "assembly or another language is among the inputs",
                         "compile the C and C++ sources in calls of their own"},
    [REASON_HEADER] = {"header", false, "a header is precompiled", NULL},
    [REASON_CONFIGURE] = {"configure", false, "a build system's feature test", NULL},
    [REASON_NESTED] = {"nested", false, "called from within mlcc", NULL},
    [REASON_BAD_ARGUMENTS] = {"bad_arguments", false, "a missing file or option value", NULL},
    [REASON_SPECIAL_FILE] = {"special_file", false, "a pipe or a device is read or written", NULL},
    [REASON_COMPILE_ERROR] = {"compile_error", false, "the plain compiler fails too", NULL},
    [REASON_MODULES] = {"modules", false, "modules are used",
                        "leave the module options off the sources that do not need them"},
    [REASON_PREPROCESSED] = {"preprocessed", false, "the source is already preprocessed",
                             "compile the original source, with ccache or distcc in MLCC_PREFIX "
                             "and not in front of mlcc"},
    [REASON_UNKNOWN_OPTIONS] = {"unknown_options", false, "an option's effect is unknown",
                                "build without that option"},
    [REASON_UNOPTIMISED] = {"unoptimised", false, "no -O, or -O0 or -Og",
                            "add -O2 to CFLAGS and CXXFLAGS, or use CMake's Release build type"},
    [REASON_INSTRUMENTED] = {"instrumented", false, "sanitizers, coverage or profiling",
                             "build without that option"},
    [REASON_FREESTANDING] = {"freestanding", false, "-ffreestanding, -fno-builtin or kernel code",
                             "for code that is not a kernel's, set MLCC_OBJECTIVE=size and build "
                             "without -flto"},
    [REASON_REPORTING] = {"reporting", false, "the compiler is asked to report on its own work",
                          "build without that option"},
    [REASON_DISABLED] = {"disabled", false, "the 'disable' setting",
                         "remove that setting, or unset MLCC_DISABLE"},
    [REASON_EXCLUDED] = {"excluded", false, "the 'exclude' setting or an mlcc:disable comment",
                         "remove that exclusion"},
    [REASON_COMPILER] = {"compiler", false, "not GCC or Clang, or not for ELF",
                         "name another compiler, as in CC=mlcc-gcc"},
    [REASON_NEEDS_PLUGIN] = {"needs_plugin", false, "only the plugin could apply the decisions",
                             "run 'mlcc doctor --build-plugin COMPILER'"},
    [REASON_TOO_LARGE] = {"too_large", false, "over the limit on size, nesting or functions",
                          "split that source"},
    [REASON_BAD_SETTINGS] = {"bad_settings", true, "a mistake in the settings",
                             "correct the line that 'mlcc doctor' names"},
    [REASON_BAD_MODEL] = {"bad_model", true, "the model cannot be read",
                          "do what 'mlcc doctor' says about the model"},
    [REASON_BAD_PLAN] = {"bad_plan", true, "a mistake in the plan",
                         "correct the line that 'mlcc doctor' names"},
    [REASON_ANALYSIS_FAILED] = {"analysis_failed", true, "the source could not be analysed",
                                SEE_LOG},
    [REASON_ATTEMPT_FAILED] = {"attempt_failed", true,
                               "the decisions caused a warning, a failure or a time-out", SEE_LOG},
    [REASON_INTERNAL_ERROR] = {"internal_error", true, "mlcc crashed or ran out of memory",
                               SEE_LOG},
};

const char *reason_name(enum reason reason)
{
    return reasons[reason].name;
}

const char *reason_summary(enum reason reason)
{
    return reasons[reason].summary;
}

const char *reason_cure(enum reason reason)
{
    return reasons[reason].cure;
}

bool reason_is_fallback(enum reason reason)
{
    return reasons[reason].trouble;
}
