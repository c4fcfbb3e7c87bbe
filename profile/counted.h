/* The functions that an instrumented build has counters for, and what its runs have counted. */
#ifndef MLCC_PROFILE_COUNTED_H
#define MLCC_PROFILE_COUNTED_H

#include "measure/build/program.h"
#include "predict/profile_format/profile_table.h"
#include "profile/gcc_counters.h"

/* One version of a function, with the sum of its copies in all objects. */
struct counted_function {
    struct profile_line key; /* without data */
    bool ran;
    struct gcc_counters counters; /* only with GCC */
    /* The data of its two lines in a profile that is made from samples; or NULL. */
    struct {
        const char *counts, *branches;
    } inferred;
};

struct counted_functions {
    struct counted_function *items; /* in the order of a profile's lines */
    size_t count;
};

/* Call before an instrumented build. Removes what an earlier one has left in the session's folder.
 */
bool counted_clear(const struct session *session);

/* Call between that build and its runs, since the build may have run tools of its own, which do not
 * count. Returns the functions so far, so that test programs which the runs compile are left out.
 */
struct counted_functions counted_begin_runs(const struct session *session,
                                            const struct program *program);

/* The sorted names that the build's counts can have: with GCC those of the files, and with Clang
 * those of the functions. */
struct strings counted_names(const struct session *session, const struct program *program);

/* Call after the runs. It also reads the folders within TRIAL_RAW_COUNTS. On failure, sets the last
 * error. */
bool counted_read(const struct session *session, const struct program *program,
                  struct counted_functions *functions);

/* The function with the same file, symbol and shape, or NULL. */
struct counted_function *counted_find(const struct counted_functions *functions,
                                      const struct profile_line *key);

#endif
