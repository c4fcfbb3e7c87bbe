/* Collects training data for size. A sweep compiles a sample of a corpus program's functions with
 * each candidate in turn, and records their sizes. Nothing is run. */
#ifndef MLCC_TRAIN_CORPUS_SWEEP_H
#define MLCC_TRAIN_CORPUS_SWEEP_H

#include "train/corpus/collect.h"

/* Sweeps the named program unless that has been done, and gives the record to `collection->keep`.
 * `compiler` is the name that the collection's compiler has in records. Sets the last error on
 * failure. */
bool sweep_program(const struct collection *collection, const char *compiler, const char *program);

#endif
