/* Files of feedback records, plain or compressed with gzip. */
#ifndef MLCC_LEARN_FEEDBACK_ARCHIVE_H
#define MLCC_LEARN_FEEDBACK_ARCHIVE_H

#include "cache/record.h"

/* As record_scan(), for a file. A file that is cut short or cannot be read is
 * one of the `problems`. */
void archive_scan(const char *path, record_visitor *visit, void *context, struct strings *problems);

/* Replaces the file atomically, and compresses it if its name ends with ".gz". */
bool archive_write(const char *path, const struct text *records);

#endif
