/* What the checks of `mlcc doctor` share. */
#ifndef MLCC_TOOLS_DOCTOR_CHECKS_H
#define MLCC_TOOLS_DOCTOR_CHECKS_H

#include "base/arena.h"
#include "base/project.h"

enum status { FINE, WARNING, PROBLEM };

struct finding {
    const char *check;
    enum status status;
    const char *message, *cure; /* the cure is NULL if all is fine */
};

struct examination {
    const struct project *project;
    const struct settings *settings;
    const char *compiler; /* its name, once it is known to be GCC or Clang */
    struct finding *findings;
    size_t count;
};

static inline void report(struct examination *exam, const char *check, enum status status,
                          const char *message, const char *cure)
{
    *ARENA_PUSH(exam->findings, exam->count) =
        (struct finding){check, status, string_copy(message), cure};
}

/* `asked` names the compiler, or is NULL for the usual one. */
void check_compiler(struct examination *exam, const char *asked, bool build_plugin);
void check_plan(struct examination *exam);

#endif
