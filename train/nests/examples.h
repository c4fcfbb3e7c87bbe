/* Writes random loop nests of the kinds that numeric code has, for the network for nests to learn
 * from. They are timed by train/corpus/nests/timer.c. */
#ifndef MLCC_TRAIN_NESTS_EXAMPLES_H
#define MLCC_TRAIN_NESTS_EXAMPLES_H

#include "base/hash.h"
#include "base/text.h"

#define NEST_EXAMPLE_PREFIX "nest_"

/* Returns a C source with `count` functions, whose names are that prefix and their index. With
 * `has_rows`, each has a third loop, around the other two. */
struct text nest_examples_write(struct hash seed, size_t count, bool has_rows);

#endif
