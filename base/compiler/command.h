/* Parses a compiler's command line, to find what it compiles and whether mlcc can help. The
 * original arguments are never changed. */
#ifndef MLCC_BASE_COMPILER_COMMAND_H
#define MLCC_BASE_COMPILER_COMMAND_H

#include "base/reason.h"
#include "base/text.h"

struct command {
    struct strings sources; /* C and C++ sources, as written */
    bool *cplusplus;        /* for each source, whether it is compiled as C++ */
    /* The options that may affect the generated code, in order. Inputs, outputs, link options and
     * options that write other files are left out. Response files are expanded, and a param is
     * always one "--param=NAME=VALUE". */
    struct strings options;
    const char *output;   /* the value of -o, or NULL */
    const char *level;    /* what follows the last -O ("1" for a bare one), or "0" */
    const char *cause;    /* the option that makes the call pass through, or NULL */
    const char *gcc_only; /* an option that was read as only GCC reads it, or NULL */
    /* The options, with their values, that can make the driver add others: -specs and -B. They are
     * also among `options`. See base/compiler/driver_query.h. */
    struct strings driver_setup;
    size_t other_inputs; /* objects, libraries and assembly */
    /* It makes no object or program of the project's, whatever reason is given: it is a question, a
     * feature test, or only preprocesses. */
    bool builds_nothing;
    bool links;
    bool lto;
    bool uses_profile;
    bool limits_stack;  /* it asks for a diagnostic about a frame over some size */
    bool reports_stack; /* it writes each function's use of the stack to a file */
    /* Clang's entries for compile_commands.json: the value of -MJ, and of -gen-cdb-fragment-path.
     */
    const char *database_entry, *database_folder;
    bool freestanding; /* the code may have no C library, or be part of one */
};

/* Fills in `command`, in the arena, from the arguments that follow the compiler's name. `cplusplus`
 * is for drivers that compile .c files as C++. Returns REASON_NONE for an optimised compile of C or
 * C++, or a link with LTO. Otherwise returns the reason to pass the call through. */
enum reason command_read(const struct strings *arguments, bool cplusplus, struct command *command);

/* Whether its output is named like that of a test by configure, CMake or Meson. */
bool command_is_feature_test(const struct command *command);

/* The object that the command writes for `source`, or NULL if it links. */
const char *command_object(const struct command *command, const char *source);

/* What an option sets, so that a later option with the same subject overrules it. */
const char *option_subject(const char *option);

/* Whether a file has the suffix of a C or C++ source. */
bool path_is_source(const char *path);

#endif
