/* A Bloom filter of names, as hexadecimal text of two digits for each. A tuned plan has one for
 * each source, to tell the functions that were measured from those that were written since. About
 * one new name in forty is mistaken for an old one. */
#ifndef MLCC_PREDICT_PLAN_NAME_FILTER_H
#define MLCC_PREDICT_PLAN_NAME_FILTER_H

#include "base/text.h"

/* A hash of a name, as one word. */
const char *name_filter_key(const char *name);
/* The filter for a list of such keys, which must have no repeats. */
const char *name_filter_make(const struct strings *keys);
bool name_filter_has(const char *filter, const char *name);

#endif
