/* What the checks of `mlcc doctor` share. */
#ifndef MLCC_CLI_DOCTOR_CHECKS_H
#define MLCC_CLI_DOCTOR_CHECKS_H

#include "base/arena.h"
#include "base/project.h"

enum check_status { CHECK_OK, CHECK_WARNING, CHECK_PROBLEM };

/* One line of the report. `check` is the name of the check that made it. */
struct finding {
    const char *check;
    enum check_status status;
    const char *message, *cure; /* the cure is NULL if all is fine */
};

/* The input of the checks, and their findings so far. */
struct doctor {
    const struct project *project;
    const struct settings *settings;
    const char *compiler; /* its name, once it is known to be GCC or Clang */
    struct finding *findings;
    size_t count;
};

/* Adds a finding. `message` is copied, so it may be error_last(). */
static inline void doctor_report(struct doctor *doctor, const char *check, enum check_status status,
                                 const char *message, const char *cure)
{
    *ARENA_PUSH(doctor->findings, doctor->count) =
        (struct finding){check, status, string_copy(message), cure};
}

/* Checks the compiler and its plugin, and sets `doctor->compiler`. `asked` names the compiler, or
 * is NULL for the configured one. With `build_plugin`, builds the plugin first. */
void check_compiler(struct doctor *doctor, const char *asked, bool build_plugin);

/* Checks whether the tree was configured under a name that hid the compiler from its script. Call
 * it after check_compiler(). */
void check_configure(struct doctor *doctor);

/* Checks the project's plan, if it has one. Call it after check_compiler(). */
void check_plan(struct doctor *doctor);

#endif
