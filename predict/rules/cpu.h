/* The processor that code is tuned for, and what that adds to the decisions. None of it changes the
 * instruction set, so a program still runs wherever its plain build does. */
#ifndef MLCC_PREDICT_RULES_CPU_H
#define MLCC_PREDICT_RULES_CPU_H

#include "base/compiler/family.h"
#include "base/project.h"

#define CPU_GENERIC "generic"

struct cpu {
    const char *name;   /* as for -mtune, or CPU_GENERIC */
    const char *reason; /* why this one, for a person */
};

/* What a build says about its processor, besides the settings. Any string may be NULL. */
struct cpu_context {
    const char *compiler;          /* as from identity_name() */
    const struct strings *options; /* the user's, whose -mtune or -march names a processor */
    bool tuned_plan;
};

/* The setting wins, and then the user's options. This machine's processor counts only if one of
 * them says `native`, and not even then if the build must not depend on the machine. */
struct cpu cpu_choose(const struct settings *settings, const struct cpu_context *context);

/* The same for a project as a whole, where there is no command line. */
struct cpu cpu_of_project(const struct project *project, const char *compiler);

/* Intel's fix for the JCC erratum, in Skylake and the cores derived from it, slows a jump that
 * touches a 32-byte boundary. */
bool cpu_has_jump_erratum(const char *name);
/* Whether jumps should be kept clear of those boundaries, because the code may run on such a core.
 */
bool cpu_needs_branch_padding(const char *name);
/* The compiler's option that does so. */
const char *cpu_branch_padding_option(enum family family);

/* The value of KNOB_TUNE that is nearest to the processor, or 0 if there is none. */
uint8_t cpu_tune_choice(const char *name);

/* Whether hot functions and their loops gain from starting on wider boundaries. */
bool cpu_gains_from_alignment(const char *name);

/* What tuning for the processor does, for a person. */
const char *cpu_effect(const char *name);

#endif
