/* The choices that a search may make for one function or file, and what it expects of each before
 * it has measured anything. */
#ifndef MLCC_TUNE_SEARCH_MUTATION_SET_H
#define MLCC_TUNE_SEARCH_MUTATION_SET_H

#include "predict/model/model.h"
#include "tune/search/mutation.h"

/* What the code is built with before any move. */
struct base_options {
    enum family family;
    const char *level; /* what follows the -O */
    bool cplusplus, profiled, lto;
    bool for_size;                 /* the gain to expect is one in bytes */
    const struct strings *options; /* the user's, which no move may touch */
};

/* `model` may be NULL. The moves on knobs come first. */
struct mutations mutations_for_function(const struct base_options *base_options,
                                        const struct model *model, const struct features *features);
struct mutations mutations_for_file(const struct base_options *base_options);

#endif
