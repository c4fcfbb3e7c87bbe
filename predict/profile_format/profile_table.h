/* A whole text file of a profile, in the arena; see profile_line.h. */
#ifndef MLCC_PREDICT_PROFILE_FORMAT_PROFILE_TABLE_H
#define MLCC_PREDICT_PROFILE_FORMAT_PROFILE_TABLE_H

#include "base/hash.h"
#include "base/text.h"
#include "predict/profile_format/profile_line.h"

#define PROFILE_MATH_FILE                                                                          \
    "math.txt" /* see ccwrap/verify/opaque_math.h; a trial's folder has one too */

/* A released mlcc kept Clang's counters in this binary file beside the text files. The file of
 * counts then has a line with this name as its file, and with a hash of its contents as the data.
 */
#define PROFILE_CLANG_FILE "counts.profdata"

struct profile_table {
    const char *compiler;       /* as from profile_compiler(); NULL if the header is not ours */
    struct profile_line *lines; /* the sound ones */
    size_t count;
    size_t damaged; /* the number of other lines */
};

/* The folder of a plan's profile: mlcc.profile for mlcc.plan. */
const char *profile_folder(const char *plan_path);

/* What comes before the names of a compiler's files in that folder. The first compiler to be
 * profiled has the plain names, and one of the other family has "gcc-" or "clang-" in front. */
const char *profile_stem(const char *plan_path, const char *compiler_name);
/* The names of the files of counts that the folder may have. */
#define PROFILE_ALL_COUNTS_FILES                                                                   \
    PROFILE_COUNTS_FILE " gcc-" PROFILE_COUNTS_FILE " clang-" PROFILE_COUNTS_FILE
const char *profile_file(const char *stem, const char *name);

/* "gcc-12" for "gcc-12.2.0-x86_64-linux-gnu". A profile holds for all releases of that version. */
const char *profile_compiler(const char *compiler_name);
/* The compiler that a file's text is for, or NULL. */
const char *profile_text_compiler(const char *text);

/* The lines come out sorted. A file that cannot be read gives an empty table. The first cuts `text`
 * up. */
struct profile_table profile_table_parse(char *text);
struct profile_table profile_table_load(const char *stem, const char *name);
/* Sorts the lines, and replaces the file. On failure, sets the last error. */
bool profile_table_save(struct profile_table *table, const char *stem, const char *name);

/* The order of the lines, for qsort(): by file, then symbol, then shape. */
int profile_line_compare(const void *left, const void *right);
/* The line of a sorted table with the same file, symbol and shape, or NULL. */
const struct profile_line *profile_table_find(const struct profile_table *table,
                                              const struct profile_line *key);

/* Whether a table of counts has the line for PROFILE_CLANG_FILE. */
bool profile_has_binary(const struct profile_table *counts);
/* Whether it has, and the file is not as that line says. */
bool profile_binary_is_damaged(const char *stem, const struct profile_table *counts);

/* Changes when the plan's text or its counts do. */
struct hash profile_plan_id(const char *plan_path, const struct text *plan_text);

#endif
