/* NEAT: networks in species, bred a generation at a time. The caller gives each organism its
 * fitness. Only the order of the fitnesses counts, so they may be of any size and sign. */
#ifndef MLCC_TRAIN_NEAT_POPULATION_H
#define MLCC_TRAIN_NEAT_POPULATION_H

#include "base/pack.h"
#include "train/neat/genome.h"
#include "train/neat/population_options.h"

struct organism {
    struct genome genome;
    struct network network;
    size_t species;
    double fitness;
};

struct species {
    struct genome representative; /* a genome joins the species if it is near this one */
    double best_fitness;          /* that any of its members has ever had */
    uint32_t stagnation;          /* generations since `best_fitness` last rose */
};

struct population {
    struct genome_context context;
    struct organism *organisms;
    struct species *species;
    size_t size, species_count;
    double threshold; /* the distance within which genomes are of one species */
    uint64_t generation;
};

/* Returns the first generation, in the arena. */
struct population population_create(const struct population_options *options);
/* Replaces the organisms by the next generation. The fittest always lives on, as the first. */
void population_advance(struct population *population);

/* `ignored` has a bit for each input to do without. Removes the links from those inputs, and lets
 * no mutation add one. Every organism's fitness is reset. */
void population_ignore_inputs(struct population *population, uint64_t ignored);

/* Returns the fittest organism, which is valid until the population advances. */
const struct organism *population_best(const struct population *population);

/* These write and read a checkpoint, from which evolution continues exactly as it would have. The
 * format is raw structs, so only the same build of mlcc can read it. */
void population_pack(struct text *out, const struct population *population);
void population_unpack(struct unpacker *in, struct population *population);

#endif
