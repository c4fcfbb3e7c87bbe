/* Notices a new header that hides one that a unit includes. The old header has not changed, so
 * checking the included files cannot show this. The new one must be in a folder that the
 * preprocessor searches, or below one, under a name that is part of an old header's path. So for
 * each such folder, the cache entry keeps a hash of the entries that have such names. A folder is
 * listed again only if its own file_signature() has changed. */
#ifndef MLCC_CCWRAP_INCLUDE_FOLDERS_H
#define MLCC_CCWRAP_INCLUDE_FOLDERS_H

#include "base/pack.h"

/* Appends to `out` the state of the folders that a compile of `source` with these options searches,
 * given that it includes `headers`. A folder that changed after `racy_since`, in seconds since
 * 1970, could change again and keep its signature, so it will be listed on every lookup. */
void include_folders_pack(const struct strings *options, const char *source,
                          const struct strings *headers, double racy_since, struct text *out);

/* Reads what include_folders_pack() wrote for the same headers. Returns false if a header may now
 * be found in another place. */
bool include_folders_are_unchanged(struct unpacker *in, const struct strings *headers);

#endif
