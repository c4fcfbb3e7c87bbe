/* A batch is a file of records that was the feedback store's inbox, and waits to be folded into the
 * vault. On a network file system, where there is no vault to fold into, batches stay. */
#ifndef MLCC_CACHE_BATCHES_H
#define MLCC_CACHE_BATCHES_H

#include "cache/feedback_db.h"

#define INBOX_NAME "inbox"

/* The paths of the batches in a folder, the oldest first. */
struct strings batches_list(const char *directory);

/* Makes the inbox a batch, moves the batches' records into the vault, and keeps the build records
 * within its limit. A batch with a damaged record is set aside, and `problems` says so. The caller
 * holds the folder's lock. */
void batches_compact(struct feedback_db *feedback_db, struct strings *problems);

#endif
