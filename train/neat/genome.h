/* The genes of one network, and how they mutate and cross. After Stanley and Miikkulainen's NEAT.
 * Nodes are numbered as in predict/options/network.h, but hidden ones go on without a limit. */
#ifndef MLCC_TRAIN_NEAT_GENOME_H
#define MLCC_TRAIN_NEAT_GENOME_H

#include "base/hash.h"
#include "predict/options/network.h"

struct gene {
    uint32_t innovation; /* the same in every genome for a link between the same nodes */
    uint32_t from, to;
    float weight;
    bool enabled;
};

/* The genes are sorted by innovation number. They form no cycle, even counting the disabled
 * ones. */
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
    size_t inputs;           /* counting the bias */
    uint64_t ignored_inputs; /* a bit for each input that no new link may start from */
    uint64_t outputs;        /* a bit for each output that a link may lead to */
    struct hash rng;
    struct innovation *innovations; /* indexed by innovation number */
    size_t innovation_count;
    uint32_t hidden_count;
};

/* Adds a link. Returns false and does nothing if the genome is full, or if the link exists or would
 * close a cycle. */
bool genome_link(struct genome *genome, struct genome_context *context, uint32_t from, uint32_t to,
                 float weight);
/* Adds a link from an input or a hidden node, with a random weight. */
void genome_add_link(struct genome *genome, struct genome_context *context);
/* Splits a random link with a new hidden node. Does nothing if there is no room, or if the link
 * that it draws is disabled or already split. */
void genome_add_node(struct genome *genome, struct genome_context *context);

/* Removes the links from the context's ignored inputs. */
void genome_drop_ignored_inputs(struct genome *genome, const struct genome_context *context);

/* Applies each kind of mutation with its own probability. */
void genome_mutate(struct genome *genome, struct genome_context *context);

/* Returns a child with the fitter parent's structure. A gene that both have comes from either. */
struct genome genome_cross(const struct genome *fitter, const struct genome *other,
                           struct hash *rng);
/* Returns NEAT's compatibility distance: the number of genes that only one has, plus a multiple of
 * the mean difference between the weights of the shared genes. */
double genome_distance(const struct genome *a, const struct genome *b);

/* Returns the network that a genome encodes: the enabled links that affect an output. */
struct network genome_express(const struct genome *genome);

/* Returns a genome that encodes `network`, with new numbers for its hidden nodes. */
struct genome genome_from(const struct network *network, struct genome_context *context);

#endif
