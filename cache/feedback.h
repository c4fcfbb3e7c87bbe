/* The feedback store. Unlike the cache it cannot be worked out again, so it is synced, and only old
 * build records are ever dropped. Writers append to an inbox file, which takes no lock that they
 * could wait for; the inbox is folded into the vault when it has grown and before anything is read.
 */
#ifndef MLCC_CACHE_FEEDBACK_H
#define MLCC_CACHE_FEEDBACK_H

#include "base/settings.h"
#include "cache/record_stream.h"

/* The folder of the store, or NULL if there is no home for it. */
const char *feedback_directory(const struct settings *settings);

/* `records` is what record_write() made, once or several times. */
bool feedback_add(const char *directory, const struct text *records);
/* The same for a caller that can wait until they are synced. */
bool feedback_add_durably(const char *directory, const struct text *records);

/* Hands every record to `reader`, a replaced one before its replacement. A damaged file is first
 * set aside and salvaged. If that may have lost a record, `problems` says so. */
void feedback_stream(const char *directory, record_reader *reader, void *context,
                     struct strings *problems);
/* The same for a store that is known to be small: every record stays in memory, but not its bytes.
 */
void feedback_each(const char *directory, record_visitor *visit, void *context,
                   struct strings *problems);

/* Hands to `reader` the build records that have a function with one of these names, through the
 * index. Other records may be among them, and one may come twice: all do if the index is unusable.
 */
void feedback_find_builds(const char *directory, const struct strings *names, record_reader *reader,
                          void *context);

/* The paths of the damaged files that have been salvaged. They are never deleted. */
struct strings feedback_set_aside(const char *directory);

#endif
