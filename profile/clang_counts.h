/* Clang's counters, on their way from the raw files of a run into the lines of a profile. Failures
 * set the last error. */
#ifndef MLCC_PROFILE_CLANG_COUNTS_H
#define MLCC_PROFILE_CLANG_COUNTS_H

#include "measure/build/program.h"
#include "predict/profile_format/profile_table.h"

/* Fills in the sorted symbols of the functions that ran, from the files in the folder `raw`. */
bool clang_counts_list(const struct program *program, const char *raw, struct strings *ran);

/* The functions that one file of raw counts is for, whether or not they ran. None if it is damaged.
 */
struct strings clang_counts_symbols(const struct program *program, const char *path);

/* Adds to the files in `raw` the counters that the project's profile has for the sorted `symbols`.
 */
bool clang_counts_carry(const struct program *program, const struct profile_table *old,
                        const struct strings *symbols, const char *raw);

/* Gives the lines of `counts` the sum of the counters in `raw`. A line stays as it is in `old` if
 * that is close. With `sparse`, functions that never ran get none, and so are not taken for cold.
 */
bool clang_counts_fill_in(const struct program *program, const char *raw, bool sparse,
                          const struct profile_table *old, struct profile_table *counts);

#endif
