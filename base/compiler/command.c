#include "base/compiler/command.h"

#include "base/arena.h"
#include "base/compiler/driver_options.h"
#include "base/compiler/inner_options.h"
#include "base/compiler/long_options.h"
#include "base/compiler/response_file.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <string.h>
#include <sys/stat.h>

static const char cplusplus_suffixes[] = ".cc .cp .cxx .cpp .CPP .c++ .C";

/* Every other input that a compiler takes for a source, by its suffix or by its name for -x. It
 * links a file with an unknown suffix. */
static const struct {
    const char *suffixes, *languages;
    enum reason reason;
} other_sources[] = {
    {".i .ii", "cpp-output c++-cpp-output", REASON_PREPROCESSED},
    {".h .hh .H .hp .hxx .hpp .HPP .h++ .tcc", "c-header c++-header", REASON_HEADER},
    {".cppm .ccm .cxxm .c++m .ixx .pcm", "c++-module c++-*-header", REASON_MODULES},
    {".m .mi .mm .M .mii .[fF] .for .FOR .ftn .FTN .fpp .FPP .[fF]9[05] .[fF]0[38] .go .d .di .dd "
     ".ad[sb] .mod .rs .cu .hip .cl .ll .bc",
     "*", REASON_LANGUAGE},
};

/* What autoconf, CMake and Meson compile to learn about the compiler. */
static const char feature_tests[] =
    "conftest conftest.[cC]* */conftest.[cC]* *CMakeC*CompilerId.c* *CMakeC*CompilerABI.c* "
    "*/CMakeFiles/CMakeTmp/* */CMakeFiles/CMakeScratch/* CMakeFiles/cmTC_* cmTC_* "
    "*/meson-private/* *sanitycheckc.c *sanitycheckcpp.cc";

/* Targets whose objects are not ELF, or not for a processor. */
static const char foreign_targets[] =
    "bpf* wasm* nvptx* amdgcn* spir* *apple* *darwin* *windows* *mingw* *cygwin* *aix*";

static const char stack_limits[] = "-W*frame-larger-than=* -W*stack-usage=* -fwarn-stack-size=*";

/* Fedora's annobin only adds notes to the object. */
static const char harmless_plugins[] =
    "-fplugin=annobin -fplugin=gcc-annobin -fplugin=*/*annobin.so* -fplugin-arg-*annobin-*";

struct reader {
    struct command *command;
    bool cplusplus;
    const char *language; /* from the latest -x, or NULL */
    bool compile_only;
    struct strings files;                /* named as outputs, or with -include */
    struct strings front_end;            /* the values of -Xclang */
    const char *modules, *module_mapper; /* the option that turns them on; the mapper's name */
    enum reason reason; /* to pass the call through; of several, the first in the enum */
};

static void pass_through_for(struct reader *reader, enum reason reason, const char *option)
{
    if (reason != REASON_NONE && (reader->reason == REASON_NONE || reason < reader->reason)) {
        reader->reason = reason;
        reader->command->cause = option;
    }
}

static void pass_through(struct reader *reader, enum reason reason)
{
    pass_through_for(reader, reason, NULL);
}

static enum reason reason_for_other_source(const char *suffix, const char *language)
{
    if (language ? string_after(language, "assembler") != NULL : string_equal(suffix, ".o"))
        return REASON_NONE;
    for (size_t i = 0; i < COUNT_OF(other_sources); i++)
        if (language ? string_matches(language, other_sources[i].languages)
                     : string_matches(suffix, other_sources[i].suffixes))
            return other_sources[i].reason;
    return REASON_NONE;
}

static void read_input(struct reader *reader, const char *path)
{
    const char *const suffix = path_suffix(path);
    const char *const language = reader->language;
    const bool c = language ? string_equal(language, "c") : string_equal(suffix, ".c");
    const bool cplusplus =
        language ? string_equal(language, "c++")
                 : !string_equal(suffix, ".o") && string_matches(suffix, cplusplus_suffixes);
    if (c || cplusplus) {
        struct command *const command = reader->command;
        size_t count = command->sources.count;
        *ARENA_PUSH(command->cplusplus, count) = cplusplus || (!language && reader->cplusplus);
        strings_add(&command->sources, path);
    } else if (string_equal(path, "-")) {
        pass_through(reader, REASON_SPECIAL_FILE);
    } else {
        const enum reason reason = reason_for_other_source(suffix, language);
        pass_through(reader, reason);
        reader->command->other_inputs += reason == REASON_NONE;
    }
}

/* -Wp,A,B goes straight to the preprocessor, whose -MD and -MMD take a file name. */
static void read_preprocessor_words(struct reader *reader, struct strings words)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        const bool last = i + 1 == words.count;
        if (string_matches(word, "-MD -MMD -MF") && !last)
            strings_add(&reader->files, words.items[++i]);
        else if (string_matches(word, "-MT -MQ") && !last)
            i++;
        else if (string_matches(word, "-[DUI]?*") && !string_after(word, "-D__KERNEL__") &&
                 !strchr(word, ','))
            strings_add(&reader->command->options, string_format("-Wp,%s", word));
        else if (!string_equal(word, "-MP"))
            pass_through_for(reader, REASON_UNKNOWN_OPTIONS, string_format("-Wp,%s", word));
    }
}

static void keep_option(struct reader *reader, const char *word, const char *separate_value)
{
    strings_add(&reader->command->options, word);
    if (separate_value)
        strings_add(&reader->command->options, separate_value);
}

/* `value` is joined to `word` unless `separate`. */
static void read_option(struct reader *reader, const struct driver_option_rule *rule,
                        const char *word, const char *value, bool separate)
{
    struct command *const command = reader->command;
    switch (rule->role) {
    case ROLE_CODE:
        if (string_after(value, "__KERNEL__") && string_equal(rule->name, "-D"))
            pass_through(reader, REASON_FREESTANDING);
        keep_option(reader, word, separate ? value : NULL);
        break;
    case ROLE_TARGET:
        if (string_matches(value, foreign_targets))
            pass_through(reader, REASON_COMPILER);
        keep_option(reader, word, separate ? value : NULL);
        break;
    case ROLE_FREESTANDING:
        command->freestanding = true;
        keep_option(reader, word, NULL);
        break;
    case ROLE_INCLUDED_FILE:
        strings_add(&reader->files, value);
        keep_option(reader, word, separate ? value : NULL);
        break;
    case ROLE_PASS_THROUGH:
        pass_through_for(reader, rule->reason, word);
        break;
    case ROLE_COMPILE_ONLY:
        reader->compile_only = true;
        break;
    case ROLE_OUTPUT:
        command->output = value;
        strings_add(&reader->files, value);
        break;
    case ROLE_DEPENDENCY_FILE:
        strings_add(&reader->files, value);
        break;
    case ROLE_LANGUAGE:
        reader->language = string_equal(value, "none") ? NULL : value;
        break;
    case ROLE_LEVEL:
        command->level = *value ? value : "1";
        keep_option(reader, word, NULL);
        break;
    case ROLE_PARAM:
        keep_option(reader, string_format("--param=%s", value), NULL);
        break;
    case ROLE_PREPROCESSOR_LIST:
        read_preprocessor_words(reader, strings_split(value, ","));
        break;
    case ROLE_PREPROCESSOR_WORD:
        read_preprocessor_words(reader, (struct strings){&value, 1});
        break;
    case ROLE_ASSEMBLER_WORD:
        if (string_matches(value, "-a* -MD --MD"))
            pass_through_for(reader, REASON_REPORTING, string_format("%s %s", word, value));
        keep_option(reader, word, value);
        break;
    case ROLE_FRONT_END_WORD:
        strings_add(&reader->front_end, value);
        keep_option(reader, rule->name, value);
        break;
    case ROLE_LLVM_WORD:
        if (!inner_options_llvm_equivalent(value))
            pass_through_for(reader, REASON_UNKNOWN_OPTIONS, string_format("-mllvm %s", value));
        keep_option(reader, rule->name, value);
        break;
    case ROLE_DRIVER_SETUP:
        word = string_format("%s%s%s", rule->name, rule->value == VALUE_LONG ? "=" : "", value);
        strings_add(&command->driver_setup, word);
        keep_option(reader, word, NULL);
        break;
    case ROLE_PLUGIN:
        if (!string_matches(word, harmless_plugins))
            pass_through_for(reader, REASON_UNKNOWN_OPTIONS, word);
        keep_option(reader, word, NULL);
        break;
    case ROLE_MODULES:
        reader->modules = word;
        keep_option(reader, word, NULL);
        break;
    case ROLE_MODULE_MAPPER:
        reader->module_mapper = value;
        keep_option(reader, word, NULL);
        break;
    case ROLE_ASSEMBLER_LIST:
        if (!strstr(word, ",-a") && !strstr(word, "-MD"))
            keep_option(reader, word, NULL);
        break;
    case ROLE_LTO:
    case ROLE_NO_LTO:
        command->lto = rule->role == ROLE_LTO;
        keep_option(reader, word, NULL);
        break;
    case ROLE_PROFILE_USE:
        command->uses_profile = true;
        keep_option(reader, word, NULL);
        break;
    case ROLE_STACK_REPORT:
        command->reports_stack = true;
        break;
    case ROLE_DATABASE_ENTRY:
        command->database_entry = value;
        break;
    case ROLE_DATABASE_FOLDER:
        command->database_folder = value;
        break;
    case ROLE_SIDE_EFFECT:
    case ROLE_LINK:
        break;
    }
}

static void read_words(struct reader *reader, const struct strings *words)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i];
        if (word[0] != '-' || !word[1]) {
            read_input(reader, word);
            continue;
        }
        const struct driver_option_rule *const rule = driver_option_find(word);
        const char *value = word + strlen(rule->name);
        const bool separate = driver_option_takes_next(rule, word);
        if (separate && ++i == words->count) {
            pass_through(reader, REASON_BAD_ARGUMENTS);
            return;
        }
        if (separate)
            value = words->items[i];
        else if (rule->value == VALUE_LONG)
            value++;
        read_option(reader, rule, word, value, separate);
    }
}

/* GCC can neither import nor export a module that its mapper's file does not list. CMake gives
 * every source such a file, with at most a line for the root folder if the source has no module. */
static bool maps_no_module(const char *mapper)
{
    struct text contents = {0};
    if (!mapper || !file_read(mapper, &contents))
        return false;
    const struct strings lines = strings_split(text_string(&contents), "\r\n");
    return lines.count == 0 || (lines.count == 1 && string_after(lines.items[0], "$root "));
}

/* Whether a word names a file by its descriptor, as /dev/stdin does. Such a name may lead to a
 * regular file, but to another one in each process. It can be anywhere in a word, as in
 * -Wl,--version-script=/dev/stdin. */
static bool names_descriptor(const char *word)
{
    return strstr(word, "/dev/std") || strstr(word, "/dev/fd/") || strstr(word, "/proc/self/");
}

/* mlcc may run the compiler more than once, and a pipe can be read only once. */
static bool is_special(const char *path)
{
    struct stat status;
    return string_equal(path, "-") || names_descriptor(path) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static enum reason check_files(const struct reader *reader)
{
    for (size_t i = 0; i < reader->files.count; i++)
        if (is_special(reader->files.items[i]))
            return REASON_SPECIAL_FILE;
    const struct strings *const sources = &reader->command->sources;
    for (size_t i = 0; i < sources->count; i++) {
        if (is_special(sources->items[i]))
            return REASON_SPECIAL_FILE;
        if (!file_is_regular(sources->items[i]))
            return REASON_BAD_ARGUMENTS;
        if (string_matches(sources->items[i], feature_tests))
            return REASON_CONFIGURE;
    }
    return command_is_feature_test(reader->command) ? REASON_CONFIGURE : REASON_NONE;
}

enum reason command_read(const struct strings *arguments, bool cplusplus, struct command *command)
{
    *command = (struct command){.level = "0"};
    struct reader reader = {.command = command, .cplusplus = cplusplus};
    struct strings words = {0};
    if (!response_expand(arguments, &words))
        return REASON_BAD_ARGUMENTS;
    words = long_options_shorten(&words, &command->gcc_only);
    read_words(&reader, &words);
    const char *cause = NULL;
    const enum reason of_front_end = inner_options_check_front_end(&reader.front_end, &cause);
    pass_through_for(&reader, of_front_end, cause);
    if (reader.modules && !maps_no_module(reader.module_mapper))
        pass_through_for(&reader, REASON_MODULES, reader.modules);
    for (size_t i = 0; i < words.count; i++) {
        if (names_descriptor(words.items[i]))
            strings_add(&reader.files, words.items[i]);
        command->limits_stack |=
            words.items[i][0] == '-' && string_matches(words.items[i], stack_limits);
    }
    command->links = !reader.compile_only;

    if (command->sources.count == 0 && command->other_inputs == 0 &&
        (reader.reason == REASON_NONE || reader.reason == REASON_REPORTING))
        return REASON_QUERY;
    if (command->sources.count == 0 && command->other_inputs > 0) {
        if (!command->links)
            pass_through(&reader, REASON_LANGUAGE);
        else if (!command->lto)
            pass_through(&reader, REASON_LINK);
    } else if (command->sources.count > 0 && string_matches(command->level, "0 00 g")) {
        pass_through(&reader, REASON_UNOPTIMISED);
    }
    command->builds_nothing = reader.reason != REASON_NONE && !reason_cure(reader.reason);
    if (command->builds_nothing)
        return reader.reason;
    const enum reason of_files = check_files(&reader);
    command->builds_nothing = of_files != REASON_NONE;
    pass_through(&reader, of_files);
    return reader.reason;
}

bool command_is_feature_test(const struct command *command)
{
    return command->output && string_matches(command->output, feature_tests);
}

const char *command_object(const struct command *command, const char *source)
{
    if (command->links)
        return NULL;
    if (command->output)
        return command->output;
    const char *const name = path_base(source);
    return string_format("%.*s.o", (int)(strlen(name) - strlen(path_suffix(name))), name);
}

const char *option_subject(const char *option)
{
    if (string_matches(option, "-O* --optimize*"))
        return "-O";
    if (string_matches(option, "-[fm]no-*"))
        option = string_format("%.2s%s", option, option + strlen("-fno-"));
    const char *const equals = strrchr(option, '=');
    return equals ? string_slice(option, (size_t)(equals - option)) : option;
}

bool path_is_source(const char *path)
{
    return string_ends(path, ".c") || string_matches(path_suffix(path), cplusplus_suffixes);
}
