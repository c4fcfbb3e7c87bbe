/* Reads the .gcda files that a program writes when GCC 12 or later has instrumented it. */
#ifndef MLCC_PROFILE_GCDA_READER_H
#define MLCC_PROFILE_GCDA_READER_H

#include "profile/gcc_counters.h"

struct gcda_function {
    uint32_t ident;
    struct gcc_counters counters;
};

struct gcda {
    struct gcda_function *functions; /* sorted by ident */
    size_t count;
    bool is_whole; /* the file has its end mark */
};

/* A file that is missing gives no functions, and one that is cut short gives those before the cut.
 */
struct gcda gcda_read(const char *path);

/* The counters of the function with this number, or NULL. */
const struct gcc_counters *gcda_find(const struct gcda *gcda, uint32_t ident);

#endif
