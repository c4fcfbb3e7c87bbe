/* Files of feedback records, plain or compressed with gzip. */
#ifndef MLCC_CACHE_BUNDLES_RECORD_FILE_H
#define MLCC_CACHE_BUNDLES_RECORD_FILE_H

#include "cache/feedback/record_set.h"

/* As record_stream(), for a file. A file that is cut short or cannot be read is one of the
 * `problems`. */
void record_file_stream(const char *path, record_reader *reader, void *context,
                        struct strings *problems);

/* Replaces the file atomically with `header` and then the records, and compresses it if its name
 * ends with ".gz". */
bool record_file_write(const char *path, const struct text *header,
                       const struct record_set *records);

#endif
