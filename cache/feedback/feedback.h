/* The feedback store: the records of builds and measurements that retraining learns from. Unlike
 * the cache it cannot be worked out again, so it is synced, and only old build records are ever
 * dropped.
 *
 * Writers append to an inbox file, and never wait for a lock. When the inbox has grown, and before
 * anything is read, it is compacted: its records move into the database of
 * cache/feedback/feedback_db.h. */
#ifndef MLCC_CACHE_FEEDBACK_FEEDBACK_H
#define MLCC_CACHE_FEEDBACK_FEEDBACK_H

#include "base/settings.h"
#include "cache/feedback/record_stream.h"

/* The folder of the store, or NULL if there is no home for it. */
const char *feedback_directory(const struct settings *settings);

/* Appends records to the store in `directory`. `records` is the output of one or more calls of
 * record_write(). On failure, sets the last error. */
bool feedback_add(const char *directory, const struct text *records);
/* Like feedback_add(), but waits until the records are synced to disk. */
bool feedback_add_durably(const char *directory, const struct text *records);

/* Hands every record to `reader`, a replaced one before its replacement. A damaged file is first
 * set aside and salvaged. If that may have lost a record, `problems` says so. */
void feedback_stream(const char *directory, record_reader *reader, void *context,
                     struct strings *problems);
/* Like feedback_stream(), for a store that is known to be small. Every record's strings and
 * functions stay in the arena, but its bytes last only for the call. */
void feedback_each(const char *directory, record_visitor *visit, void *context,
                   struct strings *problems);

/* Hands to `reader` the build records that have a function with one of these names, through the
 * index. The reader must filter them: it may get other records, or one twice, and it gets every
 * record if the index is unusable. */
void feedback_find_builds(const char *directory, const struct strings *names, record_reader *reader,
                          void *context);

/* The paths of the damaged files that have been salvaged. They are never deleted. */
struct strings feedback_set_aside(const char *directory);

#endif
