#include "base/compiler/driver_options.h"

#include "base/arena.h"
#include "base/text.h"

#include <string.h>

static const struct driver_option_rule rules[] = {
    /* An unknown short option is taken to have no separate value. An unknown long one could mean
     * anything, so the call is passed through; but see base/compiler/long_options.h. */
    {"-", VALUE_JOINED, ROLE_CODE, REASON_NONE},
    {"--", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},

    /* What is compiled, to where, and at which level. */
    {"-c", VALUE_NONE, ROLE_COMPILE_ONLY, REASON_NONE},
    {"-o", VALUE_EITHER, ROLE_OUTPUT, REASON_NONE},
    {"-x", VALUE_EITHER, ROLE_LANGUAGE, REASON_NONE},
    {"-O", VALUE_JOINED, ROLE_LEVEL, REASON_NONE},
    {"--optimize=", VALUE_JOINED, ROLE_LEVEL, REASON_NONE},
    {"--optimize", VALUE_NONE, ROLE_LEVEL, REASON_NONE},
    {"--param", VALUE_LONG, ROLE_PARAM, REASON_NONE},
    {"-flto", VALUE_NONE, ROLE_LTO, REASON_NONE},
    {"-flto=", VALUE_JOINED, ROLE_LTO, REASON_NONE},
    {"-fno-lto", VALUE_NONE, ROLE_NO_LTO, REASON_NONE},
    {"-fprofile-use", VALUE_JOINED, ROLE_PROFILE_USE, REASON_NONE},
    {"-fprofile-instr-use", VALUE_JOINED, ROLE_PROFILE_USE, REASON_NONE},
    {"-fprofile-sample-use", VALUE_JOINED, ROLE_PROFILE_USE, REASON_NONE},
    {"-fauto-profile", VALUE_JOINED, ROLE_PROFILE_USE, REASON_NONE},
    {"-fbranch-probabilities", VALUE_JOINED, ROLE_PROFILE_USE, REASON_NONE},

    /* Options for the programs that the driver starts. */
    {"-Wp,", VALUE_JOINED, ROLE_PREPROCESSOR_LIST, REASON_NONE},
    {"-Wa,", VALUE_JOINED, ROLE_ASSEMBLER_LIST, REASON_NONE},
    {"-Xpreprocessor", VALUE_SEPARATE, ROLE_PREPROCESSOR_WORD, REASON_NONE},
    {"-Xassembler", VALUE_SEPARATE, ROLE_ASSEMBLER_WORD, REASON_NONE},
    {"-Xclang", VALUE_LONG, ROLE_FRONT_END_WORD, REASON_NONE},
    {"-mllvm", VALUE_LONG, ROLE_LLVM_WORD, REASON_NONE},
    {"-B", VALUE_EITHER, ROLE_DRIVER_SETUP, REASON_NONE},
    {"-specs", VALUE_LONG, ROLE_DRIVER_SETUP, REASON_NONE},
    {"-fplugin", VALUE_JOINED, ROLE_PLUGIN, REASON_NONE},

    /* Modules. Build systems give some of these to sources that have none. */
    {"-fmodules", VALUE_NONE, ROLE_MODULES, REASON_NONE},
    {"-fmodules-ts", VALUE_NONE, ROLE_MODULES, REASON_NONE},
    {"-fmodule-mapper=", VALUE_JOINED, ROLE_MODULE_MAPPER, REASON_NONE},
    {"-fdeps-", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-fmodule-name=", VALUE_JOINED, ROLE_CODE, REASON_NONE},
    {"-fmodule-map-file=", VALUE_JOINED, ROLE_CODE, REASON_NONE},
    {"-fmodules-decluse", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"-fmodules-strict-decluse", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"-fmodules-user-build-path", VALUE_SEPARATE, ROLE_PASS_THROUGH, REASON_MODULES},
    {"-fmodule-implementation-of", VALUE_SEPARATE, ROLE_PASS_THROUGH, REASON_MODULES},
    {"-fmodule", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_MODULES},
    {"-fprebuilt-module", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_MODULES},
    {"--precompile", VALUE_NONE, ROLE_PASS_THROUGH, REASON_MODULES},

    /* Options whose value is neither an input nor an option. */
    {"-A", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-D", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-F", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-I", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-Hd", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-Hf", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-J", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-R", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-U", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-idirafter", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-imacros", VALUE_EITHER, ROLE_INCLUDED_FILE, REASON_NONE},
    {"-imultiarch", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-imultilib", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-include", VALUE_EITHER, ROLE_INCLUDED_FILE, REASON_NONE},
    {"-iprefix", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-iquote", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-isysroot", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-isystem", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-iwithprefix", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-iwithprefixbefore", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"--std", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--sysroot", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"-arch", VALUE_SEPARATE, ROLE_PASS_THROUGH, REASON_COMPILER},
    {"-target", VALUE_SEPARATE, ROLE_TARGET, REASON_NONE},
    {"--target", VALUE_LONG, ROLE_TARGET, REASON_NONE},
    {"-cxx-isystem", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-iframework", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-include-pch", VALUE_SEPARATE, ROLE_INCLUDED_FILE, REASON_NONE},
    {"-isystem-after", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-ivfsoverlay", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-resource-dir", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--gcc-toolchain", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--gcc-install-dir", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--stdlib", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--gcc-triple", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--embed-dir", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--system-header-prefix", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--no-system-header-prefix", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--vfsoverlay", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"--no-default-config", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"--no-pedantic", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"--no-sysroot-suffix", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"--start-no-unused-arguments", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"--end-no-unused-arguments", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"--relocatable-pch", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"-undef", VALUE_NONE, ROLE_CODE, REASON_NONE},
    {"-G", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-meabi", VALUE_SEPARATE, ROLE_CODE, REASON_NONE},
    {"-mthread-model", VALUE_SEPARATE, ROLE_CODE, REASON_NONE},
    {"-iapinotes-modules", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-iframeworkwithsysroot", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-iwithsysroot", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-stdlib++-isystem", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-vfsoverlay", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-ccc-gcc-name", VALUE_SEPARATE, ROLE_CODE, REASON_NONE},
    {"-ccc-install-dir", VALUE_SEPARATE, ROLE_CODE, REASON_NONE},
    {"--analyzer-output", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-fxray-instruction-threshold", VALUE_EITHER, ROLE_CODE, REASON_NONE},
    {"-Xanalyzer", VALUE_SEPARATE, ROLE_CODE, REASON_NONE},
    {"-fdebug-compilation-dir", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"-ftrapv-handler", VALUE_LONG, ROLE_CODE, REASON_NONE},
    {"-fexperimental-openacc-macro-override", VALUE_LONG, ROLE_CODE, REASON_NONE},

    /* Options that write other files than the object, or that shape diagnostics. */
    {"-MF", VALUE_EITHER, ROLE_DEPENDENCY_FILE, REASON_NONE},
    {"-MT", VALUE_EITHER, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-MQ", VALUE_EITHER, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-MJ", VALUE_EITHER, ROLE_DATABASE_ENTRY, REASON_NONE},
    {"-MD", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-MMD", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-MP", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-MG", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-C", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-CC", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-P", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-H", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-gsplit-dwarf", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-fstack-usage", VALUE_NONE, ROLE_STACK_REPORT, REASON_NONE},
    {"-fsave-optimization-record", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-fpch-preprocess", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-fdirectives-only", VALUE_NONE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-d", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-save-temps", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"--save-temps", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"--save-stats", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-fcallgraph-info", VALUE_JOINED, ROLE_STACK_REPORT, REASON_NONE},
    {"-fdiagnostics-", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-fdump-", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-fmessage-length=", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-ftime-trace", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-foptimization-record-", VALUE_JOINED, ROLE_SIDE_EFFECT, REASON_NONE},
    {"--serialize-diagnostics", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-serialize-diagnostics", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-dumpbase", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-dumpbase-ext", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-dumpdir", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-aux-info", VALUE_LONG, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-gen-cdb-fragment-path", VALUE_SEPARATE, ROLE_DATABASE_FOLDER, REASON_NONE},
    {"-dependency-dot", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-dependency-file", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-module-dependency-dir", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-dsym-dir", VALUE_EITHER, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-arcmt-migrate-report-output", VALUE_SEPARATE, ROLE_SIDE_EFFECT, REASON_NONE},
    {"-object-file-name", VALUE_LONG, ROLE_SIDE_EFFECT, REASON_NONE},

    /* Linking. */
    {"-L", VALUE_EITHER, ROLE_LINK, REASON_NONE},
    {"-l", VALUE_EITHER, ROLE_LINK, REASON_NONE},
    {"-T", VALUE_EITHER, ROLE_LINK, REASON_NONE},
    {"-u", VALUE_EITHER, ROLE_LINK, REASON_NONE},
    {"-z", VALUE_EITHER, ROLE_LINK, REASON_NONE},
    {"-e", VALUE_EITHER, ROLE_LINK, REASON_NONE},
    {"-Xlinker", VALUE_SEPARATE, ROLE_LINK, REASON_NONE},
    {"-filelist", VALUE_SEPARATE, ROLE_LINK, REASON_NONE},
    {"-undefined", VALUE_EITHER, ROLE_LINK, REASON_NONE},
    {"-h", VALUE_SEPARATE, ROLE_LINK, REASON_NONE},
    {"-rpath", VALUE_SEPARATE, ROLE_LINK, REASON_NONE},
    {"-Tbss", VALUE_SEPARATE, ROLE_LINK, REASON_NONE},
    {"-Tdata", VALUE_SEPARATE, ROLE_LINK, REASON_NONE},
    {"-Ttext", VALUE_SEPARATE, ROLE_LINK, REASON_NONE},
    {"-Wl,", VALUE_JOINED, ROLE_LINK, REASON_NONE},
    {"-fuse-ld=", VALUE_JOINED, ROLE_LINK, REASON_NONE},
    {"-static", VALUE_JOINED, ROLE_LINK, REASON_NONE},
    {"-shared", VALUE_JOINED, ROLE_LINK, REASON_NONE},
    {"-r", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"-s", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"-pie", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"-no-pie", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"-rdynamic", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"-nostdlib", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"-nostartfiles", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"-nodefaultlibs", VALUE_NONE, ROLE_LINK, REASON_NONE},
    {"--ld-path", VALUE_LONG, ROLE_LINK, REASON_NONE},
    {"--rtlib", VALUE_LONG, ROLE_LINK, REASON_NONE},
    {"--unwindlib", VALUE_LONG, ROLE_LINK, REASON_NONE},
    {"-fcreate-profile", VALUE_NONE, ROLE_LINK, REASON_NONE},

    /* Calls that compile nothing to an object. */
    {"--version", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-V", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-###", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-dumpversion", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-dumpfullversion", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-dumpmachine", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-dumpspecs", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"--target-help", VALUE_NONE, ROLE_PASS_THROUGH, REASON_QUERY},
    {"--help", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-print-", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_QUERY},
    {"--print-", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_QUERY},
    {"-E", VALUE_NONE, ROLE_PASS_THROUGH, REASON_PREPROCESS},
    {"-M", VALUE_NONE, ROLE_PASS_THROUGH, REASON_PREPROCESS},
    {"-MM", VALUE_NONE, ROLE_PASS_THROUGH, REASON_PREPROCESS},
    {"-S", VALUE_NONE, ROLE_PASS_THROUGH, REASON_NO_OBJECT},
    {"-fsyntax-only", VALUE_NONE, ROLE_PASS_THROUGH, REASON_NO_OBJECT},
    {"-emit-llvm", VALUE_NONE, ROLE_PASS_THROUGH, REASON_NO_OBJECT},
    {"--analyze", VALUE_NONE, ROLE_PASS_THROUGH, REASON_NO_OBJECT},
    {"-emit-ast", VALUE_NONE, ROLE_PASS_THROUGH, REASON_NO_OBJECT},
    {"--completion=", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_QUERY},
    {"--autocomplete=", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_QUERY},
    {"--output-pch=", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_HEADER},
    {"-fpreprocessed", VALUE_NONE, ROLE_PASS_THROUGH, REASON_PREPROCESSED},

    /* Output that describes the compile, and so would differ or be written twice. */
    {"-v", VALUE_NONE, ROLE_PASS_THROUGH, REASON_REPORTING},
    {"-Q", VALUE_NONE, ROLE_PASS_THROUGH, REASON_REPORTING},
    {"-time", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_REPORTING},
    {"-fopt-info", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_REPORTING},
    {"-Rpass", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_REPORTING},
    {"-ftime-report", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_REPORTING},
    {"-fmem-report", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_REPORTING},
    {"-fcompare-debug", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_REPORTING},

    /* Options that bring in other options or programs. */
    {"--config", VALUE_LONG, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-wrapper", VALUE_SEPARATE, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-X", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-mmlir", VALUE_SEPARATE, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-working-directory", VALUE_EITHER, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-darwin-target-variant", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-ccc-", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-b", VALUE_EITHER, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-validator-version", VALUE_SEPARATE, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-hlsl-entry", VALUE_SEPARATE, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-flegacy-pass-manager", VALUE_NONE, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-fno-experimental-new-pass-manager", VALUE_NONE, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-fthinlto-index", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-fpass-plugin", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},
    {"-traditional", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_UNKNOWN_OPTIONS},

    /* Code that must stay exactly as asked. */
    {"--coverage", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-coverage", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-p", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-pg", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-fprofile-arcs", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-ftest-coverage", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-fcs-profile-generate", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-fsanitize=", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-fsanitize-coverage=", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-fprofile-generate", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-fprofile-instr-generate", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-finstrument-functions", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-fxray-instrument", VALUE_NONE, ROLE_PASS_THROUGH, REASON_INSTRUMENTED},
    {"-ffreestanding", VALUE_NONE, ROLE_FREESTANDING, REASON_NONE},
    {"-fno-hosted", VALUE_NONE, ROLE_FREESTANDING, REASON_NONE},
    {"-fno-builtin", VALUE_NONE, ROLE_FREESTANDING, REASON_NONE},
    {"-mcmodel=kernel", VALUE_NONE, ROLE_PASS_THROUGH, REASON_FREESTANDING},
    {"-flive-patching", VALUE_JOINED, ROLE_PASS_THROUGH, REASON_FREESTANDING},
};

static bool rule_fits(const struct driver_option_rule *rule, const char *argument)
{
    /* A cheap rejection first, since a link line can have thousands of options. */
    if (rule->name[1] && rule->name[1] != argument[1])
        return false;
    const char *const rest = string_after(argument, rule->name);
    if (!rest)
        return false;
    return !*rest || rule->value == VALUE_JOINED || rule->value == VALUE_EITHER ||
           (rule->value == VALUE_LONG && *rest == '=');
}

const struct driver_option_rule *driver_option_find(const char *argument)
{
    const struct driver_option_rule *best = &rules[0];
    for (size_t i = 1; i < COUNT_OF(rules); i++)
        if (rule_fits(&rules[i], argument) && strlen(rules[i].name) > strlen(best->name))
            best = &rules[i];
    return best;
}

bool driver_option_takes_next(const struct driver_option_rule *rule, const char *argument)
{
    return rule->value != VALUE_NONE && rule->value != VALUE_JOINED &&
           string_equal(rule->name, argument);
}

const struct driver_option_rule *driver_option_rules(size_t *count)
{
    *count = COUNT_OF(rules);
    return rules;
}
