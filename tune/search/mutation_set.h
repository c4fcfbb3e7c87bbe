/* Lists the mutations that a search may make to one function or file, each with a prior for its
 * gain and growth. The lists are in the arena. */
#ifndef MLCC_TUNE_SEARCH_MUTATION_SET_H
#define MLCC_TUNE_SEARCH_MUTATION_SET_H

#include "predict/model/model.h"
#include "tune/search/mutation.h"

/* What the code is built with before any mutation. */
struct base_options {
    enum family family;
    const char *compiler;          /* as from identity_name(); needed only for size */
    const char *level;             /* what follows the -O */
    bool cplusplus, profiled, lto; /* `profiled` means built with a PGO profile */
    bool for_size;                 /* the gain to expect is one in bytes */
    bool has_no_secrets;           /* so selects may become branches */
    const struct strings *options; /* the user's, which no mutation may override */
};

/* Returns the mutations for a function with these features, those of knobs first. The priors come
 * from `model`, which may be NULL. */
struct mutations mutations_for_function(const struct base_options *base_options,
                                        const struct model *model, const struct features *features);

/* Returns the mutations of a file's inlining settings, with fixed priors. */
struct mutations mutations_for_file(const struct base_options *base_options);

#endif
