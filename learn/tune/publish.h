/* Handing the winner over: its plan, its profiles, and a tree that is built with them. */
#ifndef MLCC_LEARN_TUNE_PUBLISH_H
#define MLCC_LEARN_TUNE_PUBLISH_H

#include "learn/tune/lab.h"

bool publish(struct lab *lab, const struct build *best);

#endif
