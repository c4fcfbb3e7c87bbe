/* Measures a sample of a corpus program's functions for size, under each candidate in turn. Nothing
 * is run. */
#ifndef MLCC_TRAIN_CORPUS_SWEEP_H
#define MLCC_TRAIN_CORPUS_SWEEP_H

#include "train/corpus/collect.h"

/* `compiler` is the name that the collection's compiler has in records. */
bool sweep_program(const struct collection *collection, const char *compiler, const char *program);

#endif
