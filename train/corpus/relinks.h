/* Measures what each allocator, and huge pages, do to a corpus program's time and memory. */
#ifndef MLCC_TRAIN_CORPUS_RELINKS_H
#define MLCC_TRAIN_CORPUS_RELINKS_H

#include "train/corpus/collect.h"

/* Measures the candidates that the collection has no record of for this program. On failure, sets
 * the last error. A program that may not have a candidate gets no record for it. */
bool relink_program(const struct collection *collection, const char *program);

#endif
