/* Random choices for trials. The same seed gives the same choices on every machine. */
#ifndef MLCC_TRAIN_CORPUS_RANDOM_CHOICES_H
#define MLCC_TRAIN_CORPUS_RANDOM_CHOICES_H

#include "base/hash.h"
#include "predict/options/decision.h"

/* Draws each of a compiler's knobs independently. A wide draw has about a dozen choices, and finds
 * the rare ones that matter. A narrow one has about five, whose effects are easier to tell apart.
 */
struct choices choices_draw(struct hash seed, enum family family, bool wide);

#endif
