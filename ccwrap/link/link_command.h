/* A link's command line as the linker will see it: with response files expanded, also those that
 * are addressed to the linker, and with -Wl and -Xlinker unwrapped. */
#ifndef MLCC_CCWRAP_LINK_LINK_COMMAND_H
#define MLCC_CCWRAP_LINK_LINK_COMMAND_H

#include "extract/elf/elf_file.h"

/* Patterns for link_command_has(). */
#define LINK_PARTIAL_OPTIONS "-r -i -Ur --relocatable"
#define LINK_SCRIPT_OPTIONS "-T* -dT --script --script=* --default-script*"

struct link_word {
    const char *text;
    bool for_linker;     /* it came through -Wl or -Xlinker */
    const char *file;    /* the path of the input that it names, if that is known; else NULL */
    const char *archive; /* for -lNAME, the base name of the static library; else NULL */
};

struct link_command {
    struct link_word *words;
    size_t count;
};

/* Parses the compiler's `arguments` into `command`. Leaves out the output and the options that
 * write dependency files, which the user's own link has written. Returns false if a response file
 * cannot be read. */
bool link_command_read(const struct strings *arguments, struct link_command *command);

/* Whether any word matches one of the space-separated shell patterns. */
bool link_command_has(const struct link_command *command, const char *patterns);

/* The values of the options whose names, without dashes, match one of the patterns. */
struct strings link_command_values(const struct link_command *command, const char *patterns);

/* Whether `test` holds for a file that the command names, or for a member of such an archive. */
bool link_command_any_object(const struct link_command *command, bool (*test)(struct bytes));

/* Appends `text` to the compiler's arguments, after -Xlinker if it is for the linker. */
void link_word_add(struct strings *arguments, const char *text, bool for_linker);

#endif
