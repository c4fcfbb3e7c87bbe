/* Notices a new header that hides one that a unit includes, which the stamps of the old headers
 * cannot show. Such a header must be in a folder that the preprocessor searches, or below one,
 * under a name that is part of an old header's path. So the cache entry keeps a hash of those names
 * for each such folder. A folder is listed again only if its own stamp has changed. */
#ifndef MLCC_CCWRAP_INCLUDE_FOLDERS_H
#define MLCC_CCWRAP_INCLUDE_FOLDERS_H

#include "base/pack.h"

/* Appends the state of the folders that a compile of `source` with these options searches, given
 * that it includes `headers`. A folder that changed after `settled`, in seconds since 1970, could
 * change again without its stamp changing, so it will always be listed. */
void include_folders_pack(const struct strings *options, const char *source,
                          const struct strings *headers, double racy_since, struct text *out);

/* Reads what include_folders_pack() wrote for the same headers, and says whether it still holds. */
bool include_folders_are_unchanged(struct unpacker *in, const struct strings *headers);

#endif
