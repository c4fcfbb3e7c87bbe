/* Why code of the unit being compiled is left alone: by the job's `exclude` lines, which
 * predict/protocol/plugin_protocol.h describes, or because assembly names it. */
#ifndef MLCC_PLUGINS_COMMON_EXCLUSIONS_H
#define MLCC_PLUGINS_COMMON_EXCLUSIONS_H

#include <stdbool.h>

/* The reasons that `mlcc explain` shows. */
struct exclusion_cause {
    const char *own;       /* for the function itself */
    const char *of_caller; /* for one that it could be inlined into */
    const char *of_callee; /* for one that it calls, or NULL if those may change */
    const char *of_file;   /* against a decision for the whole file */
    bool allows_file_line; /* the user has pinned the job's `file` line */
};

extern const struct exclusion_cause excluded_by_user, excluded_for_assembly;

/* Drops all that is known of the previous unit. */
void exclusions_clear(void);
/* Adds a line. `kind` is one of PROTOCOL_EXCLUDE_*. The strings are not copied. */
void exclusions_add(const char *kind, const char *value);

/* Whether there is any line, and whether there is one of this kind. */
bool exclusions_exist(void);
bool exclusions_have(const char *kind);

/* Whether code from the file is excluded. `path` is as the compiler spells it. */
bool exclusions_cover_file(const char *path);
/* The cause if a line names the function with this symbol, or else NULL. */
const struct exclusion_cause *exclusions_cause_by_name(const char *symbol);

/* Adds the text of one of the unit's `asm` statements. */
void exclusions_note_assembly(const char *text);
bool exclusions_have_assembly(void);
/* Whether any of that text has the symbol as an operand. */
bool exclusions_assembly_names(const char *symbol);

/* Call for each function of the unit that has a cause of its own. */
void exclusions_note_found(const struct exclusion_cause *cause);
/* Why the unit must keep the user's inlining, or NULL. */
const char *exclusions_file_reason(void);
/* Why the job's `file` line must not be applied, or NULL. */
const char *exclusions_reason_against_file_line(void);

#endif
