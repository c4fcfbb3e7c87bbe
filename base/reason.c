#include "base/reason.h"

static const struct {
    const char *name;
    bool trouble;
    const char *summary;
} reasons[REASON_COUNT] = {
    [REASON_NONE] = {"none", false, ""},
    [REASON_QUERY] = {"query", false, "a query such as --version, or no input"},
    [REASON_PREPROCESS] = {"preprocess", false, "preprocessing only"},
    [REASON_LINK] = {"link", false, "linking only"},
    [REASON_NO_OBJECT] = {"no_object", false, "no object is produced"},
    [REASON_LANGUAGE] = {"language", false, "not C or C++ source"},
    [REASON_SPECIAL_FILE] = {"special_file", false, "a pipe or a device is read or written"},
    [REASON_BAD_ARGUMENTS] = {"bad_arguments", false, "a missing file or option value"},
    [REASON_UNKNOWN_OPTIONS] = {"unknown_options", false, "the effective options are unknown"},
    [REASON_UNOPTIMISED] = {"unoptimised", false, "no -O, or -O0 or -Og"},
    [REASON_INSTRUMENTED] = {"instrumented", false, "sanitizers, coverage or profiling"},
    [REASON_FREESTANDING] = {"freestanding", false, "kernel, firmware or C library code"},
    [REASON_REPORTING] = {"reporting", false, "the compiler is asked to report on its own work"},
    [REASON_CONFIGURE] = {"configure", false, "a build system's feature test"},
    [REASON_DISABLED] = {"disabled", false, "the 'disable' setting"},
    [REASON_EXCLUDED] = {"excluded", false, "the 'exclude' setting or an mlcc:disable comment"},
    [REASON_NESTED] = {"nested", false, "called from within mlcc"},
    [REASON_COMPILER] = {"compiler", false, "not GCC or Clang, or not for ELF"},
    [REASON_NEEDS_PLUGIN] = {"needs_plugin", false, "only the plugin could apply the decisions"},
    [REASON_TOO_LARGE] = {"too_large", false, "over the limit on size, nesting or functions"},
    [REASON_COMPILE_ERROR] = {"compile_error", false, "the plain compiler fails too"},
    [REASON_BAD_SETTINGS] = {"bad_settings", true, "a mistake in the settings"},
    [REASON_BAD_MODEL] = {"bad_model", true, "the model cannot be read"},
    [REASON_BAD_PLAN] = {"bad_plan", true, "a mistake in the plan"},
    [REASON_ANALYSIS_FAILED] = {"analysis_failed", true, "the source could not be analysed"},
    [REASON_ATTEMPT_FAILED] = {"attempt_failed", true,
                               "the decisions caused a warning, a failure or a time-out"},
    [REASON_INTERNAL_ERROR] = {"internal_error", true, "mlcc crashed or ran out of memory"},
};

const char *reason_name(enum reason reason)
{
    return reasons[reason].name;
}

const char *reason_summary(enum reason reason)
{
    return reasons[reason].summary;
}

bool reason_is_fallback(enum reason reason)
{
    return reasons[reason].trouble;
}
