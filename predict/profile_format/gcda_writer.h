/* Writes lines of a profile as one of GCC's .gcda files, whose format is in its gcov-io.h. Needs
 * only libc: the plugin uses it. */
#ifndef MLCC_PREDICT_PROFILE_FORMAT_GCDA_WRITER_H
#define MLCC_PREDICT_PROFILE_FORMAT_GCDA_WRITER_H

#include <stdint.h>
#include <stdio.h>

/* `version` is GCC's GCOV_VERSION. `peak` is the largest count in the program, which GCC tells hot
 * from cold by. */
void gcda_write_header(FILE *file, uint32_t version, uint64_t peak);
/* `data` is that of a line of counts; see docs/internals/formats.md. */
void gcda_write_function(FILE *file, uint32_t ident, const char *data);
void gcda_write_end(FILE *file);

#endif
