/* A set of records that may be larger than memory, with one record for each key. Beyond the first
 * few megabytes their bytes go to a nameless file in $TMPDIR, and about 100 bytes for each stay in
 * memory. That memory is outside the arena, so a record_reader can add to a set and keep nothing.
 */
#ifndef MLCC_CACHE_FEEDBACK_RECORD_SET_H
#define MLCC_CACHE_FEEDBACK_RECORD_SET_H

#include "cache/feedback/record_stream.h"

/* Of two records with one key, the set keeps the one with the higher rank: the later `time`, then
 * the higher `priority`, which is the caller's to choose, then the higher checksum. */
struct record_set;

/* Returns an empty set, which the caller ends with record_set_free(). */
struct record_set *record_set_new(void) __attribute__((returns_nonnull));
void record_set_free(struct record_set *set);

/* Copies the record's bytes into the set, unless it has one of the same or a higher rank. */
void record_set_add(struct record_set *set, const struct record *record, const char *bytes,
                    size_t length, uint64_t priority);
/* Removes the record with this one's key, unless its rank is higher than this one's. */
void record_set_subtract(struct record_set *set, const struct record *record, uint64_t priority);

size_t record_set_count(const struct record_set *set);
/* A hash of the records' checksums, which does not depend on the order in which they were added. */
struct hash record_set_digest(const struct record_set *set);

/* Calls `visit` with the bytes of each record, in an order that depends only on their keys, until
 * it returns false. Fails if it did, or if the file could not be written or read. */
bool record_set_each(const struct record_set *set,
                     bool (*visit)(const char *bytes, size_t length, void *context), void *context);

#endif
