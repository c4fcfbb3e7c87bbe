/* Rejects records that no real build or run could have produced. A checksum shows only that a
 * record is undamaged, not that its figures are possible. */
#ifndef MLCC_CACHE_BUNDLES_VALIDATE_H
#define MLCC_CACHE_BUNDLES_VALIDATE_H

#include "cache/feedback/record.h"

/* Whether the record has a known kind, the required fields and possible figures. If not, adds to
 * `problems` a message that starts with `where`, names the record and says why. */
bool record_is_valid(const struct record *record, const char *where, struct strings *problems);

#endif
