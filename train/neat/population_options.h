/* The options for creating the first generation of a NEAT population. */
#ifndef MLCC_TRAIN_NEAT_POPULATION_OPTIONS_H
#define MLCC_TRAIN_NEAT_POPULATION_OPTIONS_H

#include "base/hash.h"
#include "predict/options/policy.h"

struct population_options {
    size_t size;
    size_t inputs;    /* counting the bias */
    uint64_t outputs; /* a bit for each output that a link may lead to */
    /* If true, each genome starts with two links, as in FS-NEAT, so that evolution selects the
     * inputs. Otherwise every input is linked to every output, as far as a genome has room. */
    bool sparse;
    const struct network *ancestor; /* if not NULL, half of the genomes start from it */
    struct hash seed;
};

/* Returns sparse options with a policy's inputs, and the outputs that the compiler supports. The
 * caller sets the size and the seed. */
static inline struct population_options population_options_for(enum policy policy,
                                                               enum family family)
{
    if (policy == POLICY_SCHEDULE)
        return (struct population_options){.inputs = SCHEDULE_INPUTS, .outputs = 1, .sparse = true};
    uint64_t outputs = UINT64_C(1) << PASS_STOP;
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        outputs |= (uint64_t)(pass_table[pass].in[family] != NULL) << pass;
    return (struct population_options){.inputs = ORDER_INPUTS, .outputs = outputs, .sparse = true};
}

#endif
