/* A checksum shows only that a record is whole. This tells one that no build or run could give. */
#ifndef MLCC_CACHE_BUNDLES_VALIDATE_H
#define MLCC_CACHE_BUNDLES_VALIDATE_H

#include "cache/record.h"

/* If it is not sane, adds to `problems` a message that names it, after `where`, and says why. */
bool record_is_sane(const struct record *record, const char *where, struct strings *problems);

#endif
