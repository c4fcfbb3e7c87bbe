/* Clang's counters as text, which can be merged line by line. A *record* is what llvm-profdata
 * prints for one function: its name, its hash, its counters and its common values. Here it is
 * one string, with spaces between those words. Failures set the last error. */
#ifndef MLCC_PREDICT_PROFILE_FORMAT_CLANG_RECORDS_H
#define MLCC_PREDICT_PROFILE_FORMAT_CLANG_RECORDS_H

#include "predict/profile_format/profile_table.h"

/* Stands before each record in a line of counts. */
#define CLANG_RECORD_MARK "|"
/* A static function's name starts with that of its file, for which the plugin leaves this. */
#define CLANG_NO_FILE "<unknown>"

struct clang_tool {
    const char *driver;   /* the compiler's path */
    const char *compiler; /* as from identity_name() */
};

/* Adds up the raw, binary or text profiles at `path`, which may be a folder. `options` are for
 * llvm-profdata. */
bool clang_records_read(const struct clang_tool *tool, const char *options, const char *path,
                        struct strings *records);
/* The text that llvm-profdata reads. Of the records with one name and hash, it has only one. */
struct text clang_records_text(const struct strings *records);
/* Replaces the file at `path` by the binary form of the records, which is what Clang reads. */
bool clang_records_write(const struct clang_tool *tool, const struct strings *records,
                         const char *path);

/* The function that a record is about. */
const char *clang_record_symbol(const char *record);
/* Appends those of a line of counts. */
void clang_records_of_line(const struct profile_line *line, struct strings *records);
/* Appends all of a profile's. */
bool clang_records_of_profile(const struct clang_tool *tool, const char *stem,
                              const struct profile_table *counts, struct strings *records);

#endif
