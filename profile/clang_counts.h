/* Merges Clang's counters with its own llvm-profdata, since their format is that of one version of
 * LLVM. Failures set the last error. */
#ifndef MLCC_PROFILE_CLANG_COUNTS_H
#define MLCC_PROFILE_CLANG_COUNTS_H

#include "measure/build/program.h"

/* Fills in the sorted symbols of the functions that ran, from the files in the folder `raw`. */
bool clang_counts_list(const struct program *program, const char *raw, struct strings *ran);

/* Adds to the files in `raw` the counters that the binary file `old` has for the sorted `symbols`.
 */
bool clang_counts_carry(const struct program *program, const char *old,
                        const struct strings *symbols, const char *raw);

/* Writes the binary file `merged` from the files in `raw`. With `sparse`, functions that never ran
 * are left out, and so are not taken for cold. */
bool clang_counts_merge(const struct program *program, const char *raw, bool sparse,
                        const char *merged);

/* The functions that one file of raw counts is for, whether or not they ran. None if it is damaged.
 */
struct strings clang_counts_symbols(const struct program *program, const char *path);

#endif
