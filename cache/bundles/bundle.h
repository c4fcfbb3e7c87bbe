/* Exports and imports feedback as bundles. A bundle is a file of records, the first of which says
 * how many follow. */
#ifndef MLCC_CACHE_BUNDLES_BUNDLE_H
#define MLCC_CACHE_BUNDLES_BUNDLE_H

#include "base/text.h"

struct bundle_result {
    size_t records;          /* exported, or newly imported */
    size_t known;            /* records that were not imported because the store had them */
    struct strings problems; /* one for each record or file that was refused */
};

/* Writes all valid records of the store in `directory` to a bundle at `path`, and fills in
 * `result`. The same feedback always gives the same file. On failure, sets the last error. */
bool feedback_export(const char *directory, const char *path, struct bundle_result *result);

/* Adds the new records in the files at `paths` to the store in `directory`, and fills in `result`.
 * Of two records with one id, the same one is kept whichever came first. Fails only if the store,
 * or a temporary file, cannot be written. */
bool feedback_import(const char *directory, const struct strings *paths,
                     struct bundle_result *result);

#endif
