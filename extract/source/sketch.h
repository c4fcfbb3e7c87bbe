/* A similarity hash of the tokens of a function's body: Charikar's SimHash, over each run of three.
 * A small edit changes few of its bits, and a rewrite about half. */
#ifndef MLCC_EXTRACT_SOURCE_SKETCH_H
#define MLCC_EXTRACT_SOURCE_SKETCH_H

#include "extract/source/definitions.h"

uint64_t sketch_of(const struct definition *definition);

#endif
