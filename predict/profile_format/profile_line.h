/* The lines of a profile's two text files; docs/internals/formats.md describes them. Each line is
 * about one version of one function, and has a checksum of its own, so that damage or a bad merge
 * costs only the lines that it touches. Needs only libc: the plugins use it. */
#ifndef MLCC_PREDICT_PROFILE_FORMAT_PROFILE_LINE_H
#define MLCC_PREDICT_PROFILE_FORMAT_PROFILE_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The compiler's own counters, which hold only for a function that is unchanged. */
#define PROFILE_COUNTS_FILE "counts.txt"
/* How often each branch went each way, which can be carried over to an edited function. */
#define PROFILE_BRANCHES_FILE "branches.txt"
/* The first line of both is this, and then the compiler's name and major version. */
#define PROFILE_HEADER "# mlcc profile 2 for "

struct profile_line {
    const char *file; /* that defines the function */
    const char *symbol;
    const char *shape; /* a hash of its control flow and its conditions, in hexadecimal */
    const char *data;
    const char *checksum;
};

/* Cuts the next line off `*text`, in place, and advances that. Returns false at the end. Comments
 * and blank lines are skipped. A field that a line lacks is "". */
bool profile_line_next(char **text, struct profile_line *line);

/* A hash of the file, the symbol and the shape. It names the line in reports and records. */
uint64_t profile_line_id(const struct profile_line *line);

/* What the line's checksum should be. It is written as four hexadecimal digits. */
unsigned profile_line_checksum(const struct profile_line *line);
bool profile_line_is_sound(const struct profile_line *line);

/* Samples are matched to code by its place in the source: the function, then the line and column of
 * each inlined call that leads to the code, and then those of the code itself. The first of these
 * gives the hash of a function, and the second adds a line and a column to a hash. A function that
 * has moved has other places, so it gets no samples instead of wrong ones. */
uint64_t source_place_of_function(const char *path, unsigned line);
uint64_t source_place_within(uint64_t place, unsigned line, unsigned column);

#endif
