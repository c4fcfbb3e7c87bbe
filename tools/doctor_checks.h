/* What the checks of `mlcc doctor` share. */
#ifndef MLCC_TOOLS_DOCTOR_CHECKS_H
#define MLCC_TOOLS_DOCTOR_CHECKS_H

#include "base/arena.h"
#include "base/project.h"

enum check_status { CHECK_OK, CHECK_WARNING, CHECK_PROBLEM };

struct finding {
    const char *check;
    enum check_status status;
    const char *message, *cure; /* the cure is NULL if all is fine */
};

struct doctor {
    const struct project *project;
    const struct settings *settings;
    const char *compiler; /* its name, once it is known to be GCC or Clang */
    struct finding *findings;
    size_t count;
};

static inline void doctor_report(struct doctor *doctor, const char *check, enum check_status status,
                                 const char *message, const char *cure)
{
    *ARENA_PUSH(doctor->findings, doctor->count) =
        (struct finding){check, status, string_copy(message), cure};
}

/* `asked` names the compiler, or is NULL for the usual one. */
void check_compiler(struct doctor *doctor, const char *asked, bool build_plugin);
void check_plan(struct doctor *doctor);

#endif
