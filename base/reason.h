/* Why mlcc ran the compiler with the user's command unchanged. */
#ifndef MLCC_BASE_REASON_H
#define MLCC_BASE_REASON_H

#include <stdbool.h>

/* The counters file is indexed by these values: add new ones at the end only. */
enum reason {
    REASON_NONE,
    REASON_QUERY,
    REASON_PREPROCESS,
    REASON_LINK,
    REASON_NO_OBJECT,
    REASON_LANGUAGE,
    REASON_SPECIAL_FILE,
    REASON_BAD_ARGUMENTS,
    REASON_UNKNOWN_OPTIONS,
    REASON_UNOPTIMISED,
    REASON_INSTRUMENTED,
    REASON_FREESTANDING,
    REASON_REPORTING,
    REASON_CONFIGURE,
    REASON_DISABLED,
    REASON_EXCLUDED,
    REASON_NESTED,
    REASON_COMPILER,
    REASON_NEEDS_PLUGIN,
    REASON_TOO_LARGE,
    REASON_COMPILE_ERROR,
    REASON_BAD_SETTINGS,
    REASON_BAD_MODEL,
    REASON_BAD_PLAN,
    REASON_ANALYSIS_FAILED,
    REASON_ATTEMPT_FAILED,
    REASON_INTERNAL_ERROR,
    REASON_MODULES,
    REASON_HEADER,
    REASON_PREPROCESSED,
    REASON_COUNT
};

/* The word for a reason in logs and JSON, and its description for a person. */
const char *reason_name(enum reason reason);
const char *reason_summary(enum reason reason);
/* What a user can do to have such a source optimised, as the start of a sentence in lower case.
 * NULL if the call compiles no source of the project, or one that has an error. */
const char *reason_cure(enum reason reason);
/* True if mlcc failed and fell back to the plain compiler. False if the call was passed through
 * because there was nothing for mlcc to do. */
bool reason_is_fallback(enum reason reason);

#endif
