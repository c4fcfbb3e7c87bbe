/* Reads many records that follow each other, in memory or in a file. A damaged record does not
 * affect the others: reading goes on at the next one, and a message about it is added to
 * `problems`. */
#ifndef MLCC_CACHE_FEEDBACK_RECORD_STREAM_H
#define MLCC_CACHE_FEEDBACK_RECORD_STREAM_H

#include <sys/types.h>

#include "cache/feedback/record.h"

struct records {
    struct record *items;
    size_t count;
};

/* The intact records in `contents`, in the arena. `name` starts each message in `problems`. */
struct records record_list(const struct text *contents, const char *name, struct strings *problems);

/* As record_list(), but calls `visit` with each record and with the bytes that it came from. */
typedef void record_visitor(const struct record *record, const char *bytes, size_t length,
                            void *context);
void record_scan(const struct text *contents, const char *name, record_visitor *visit,
                 void *context, struct strings *problems);

/* Takes one record of a stream. The bytes last only for the call. The record, and whatever the call
 * allocates, is freed afterwards unless it returns true, so that a stream takes little memory. */
typedef bool record_reader(const struct record *record, const char *bytes, size_t length,
                           void *context);
/* Parses one record, and hands it to `reader`, whose result decides whether it is freed. Returns
 * false if it is not intact. */
bool record_deliver(const char *bytes, size_t length, record_reader *reader, void *context);

/* Where a stream's bytes come from. `read` returns how many it gave, and 0 or less at the end. */
struct record_source {
    const char *name;
    ssize_t (*read)(void *handle, void *bytes, size_t most);
    void *handle;
};

/* As record_scan(), but holds only a small part of the contents at a time. */
void record_stream(struct record_source source, record_reader *reader, void *context,
                   struct strings *problems);
/* The same for the rest of an open file. Returns false, with errno set, if reading it failed. */
bool record_stream_file(int fd, const char *name, record_reader *reader, void *context,
                        struct strings *problems);

#endif
