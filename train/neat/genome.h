/* The genes of one network, and how they mutate and cross. After Stanley and Miikkulainen's NEAT.
 * Nodes are numbered as in predict/decision/network.h, but hidden ones go on without a limit. */
#ifndef MLCC_TRAIN_NEAT_GENOME_H
#define MLCC_TRAIN_NEAT_GENOME_H

#include "base/hash.h"
#include "predict/decision/network.h"

struct gene {
    uint32_t innovation; /* the same in every genome for a link between the same nodes */
    uint32_t from, to;
    float weight;
    bool enabled;
};

/* Its genes are in the order of their innovations, and have no cycle, even with the disabled. */
struct genome {
    size_t count;
    struct gene genes[MOST_LINKS];
};

struct innovation {
    uint32_t from, to;
    uint32_t middle; /* the hidden node that splits this link, or 0 if none has yet */
};

/* What the genomes of one population share. */
struct genome_context {
    size_t inputs;    /* with the bias */
    uint64_t outputs; /* a bit for each that a link may lead to */
    struct hash rng;
    struct innovation *innovations; /* by their numbers */
    size_t innovation_count;
    uint32_t hidden_count;
};

/* Does nothing to a full genome, or if the link exists or would close a cycle. */
bool genome_link(struct genome *genome, struct genome_context *context, uint32_t from, uint32_t to,
                 float weight);
/* Adds a link from an input or a hidden node, with a random weight. */
void genome_add_link(struct genome *genome, struct genome_context *context);
/* Puts a new hidden node into a link. */
void genome_add_node(struct genome *genome, struct genome_context *context);
void genome_mutate(struct genome *genome, struct genome_context *context);

/* Has the fitter parent's structure. A gene that both have comes from either. */
struct genome genome_cross(const struct genome *fitter, const struct genome *other,
                           struct hash *rng);
/* The genes that only one has, and the differences of the others' weights. */
double genome_distance(const struct genome *a, const struct genome *b);

/* The enabled links that bear on an output. */
struct network genome_express(const struct genome *genome);
struct genome genome_from(const struct network *network, struct genome_context *context);

#endif
