/* Moves feedback between stores, as bundles: files of records, the first of which counts the rest.
 */
#ifndef MLCC_CACHE_BUNDLES_BUNDLE_H
#define MLCC_CACHE_BUNDLES_BUNDLE_H

#include "base/text.h"

struct exchange {
    size_t records;          /* written, or newly kept */
    size_t known;            /* that the store had already */
    struct strings problems; /* one for each record or file that was refused */
};

/* The same feedback always gives the same file. */
bool feedback_export(const char *directory, const char *path, struct exchange *result);

/* Adds what is new in the files. Of two records with one id, the same one is kept whichever came
 * first. Fails only if the store, or a temporary file, cannot be written. */
bool feedback_import(const char *directory, const struct strings *paths, struct exchange *result);

#endif
