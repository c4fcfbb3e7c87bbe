/* A batch is a file of records that was once the feedback store's inbox, and waits to be moved into
 * the feedback database. On a network file system the database is never written, so batches
 * stay. */
#ifndef MLCC_CACHE_FEEDBACK_BATCHES_H
#define MLCC_CACHE_FEEDBACK_BATCHES_H

#include "cache/feedback/feedback_db.h"

#define INBOX_NAME "inbox"

/* The paths of the batches in a folder, the oldest first. */
struct strings batches_list(const char *directory);

/* Renames the inbox to a batch, moves the batches' records into the database, and keeps the build
 * records within the database's limit. A batch with a damaged record is set aside, and `problems`
 * says so. The caller holds the lock on the folder. */
void batches_compact(struct feedback_db *feedback_db, struct strings *problems);

#endif
