#include "train/neat/population.h"

#include "base/arena.h"
#include "base/rng.h"

#include <stdlib.h>
#include <string.h>

/* The share of a species that may be parents, the share of children that have two parents, and the
 * share whose second parent may be from any species. */
static const double survival_rate = 0.3, crossover_rate = 0.5, interspecies_rate = 0.05;
static const double first_threshold = 3, threshold_step = 0.25;

/* The compatibility threshold is adjusted to give one species for every USUAL_SPECIES_SIZE
 * organisms. A species that stagnates for more than MOST_STAGNATION generations dies out, unless it
 * has the fittest organism. */
enum { USUAL_SPECIES_SIZE = 12, MOST_STAGNATION = 20 };

static size_t find_species(struct population *population, const struct genome *genome)
{
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < population->species_count; i++) {
        const double distance = genome_distance(genome, &population->species[i].representative);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (least < population->threshold || population->species_count == population->size)
        return nearest;
    population->species[population->species_count] = (struct species){*genome, -INFINITY, 0};
    return population->species_count++;
}

static void speciate(struct population *population)
{
    for (struct organism *it = population->organisms; it < population->organisms + population->size;
         it++) {
        it->network = genome_express(&it->genome);
        it->species = find_species(population, &it->genome);
        it->fitness = 0;
    }
}

static void link_all(struct genome *genome, struct genome_context *context)
{
    for (uint64_t left = context->outputs; left; left &= left - 1)
        for (uint32_t input = 0; input < context->inputs; input++)
            genome_link(genome, context, input, FIRST_OUTPUT + (uint32_t)__builtin_ctzll(left),
                        (float)rng_normal(&context->rng));
}

struct population population_create(const struct population_options *options)
{
    struct population population = {
        .context = {.inputs = options->inputs, .outputs = options->outputs, .rng = options->seed},
        .organisms = arena_alloc(options->size, sizeof(struct organism)),
        .species = arena_alloc(options->size, sizeof(struct species)),
        .size = options->size,
        .threshold = first_threshold,
    };
    struct genome_context *const context = &population.context;
    const struct genome ancestor =
        options->ancestor ? genome_from(options->ancestor, context) : (struct genome){0};
    for (size_t i = 0; i < options->size; i++) {
        struct genome *const genome = &population.organisms[i].genome;
        if (ancestor.count > 0 && i % 2 == 0) {
            *genome = ancestor;
            if (i > 0)
                genome_mutate(genome, context);
        } else if (options->sparse) {
            genome_add_link(genome, context);
            genome_add_link(genome, context);
        } else {
            link_all(genome, context);
        }
    }
    speciate(&population);
    return population;
}

void population_ignore_inputs(struct population *population, uint64_t ignored)
{
    population->context.ignored_inputs = ignored;
    for (size_t i = 0; i < population->size; i++)
        genome_drop_ignored_inputs(&population->organisms[i].genome, &population->context);
    speciate(population);
}

const struct organism *population_best(const struct population *population)
{
    const struct organism *best = population->organisms;
    for (const struct organism *it = best; it < population->organisms + population->size; it++)
        best = it->fitness > best->fitness ? it : best;
    return best;
}

/* The fittest first; among equals, as they stood. */
static int by_fitness(const void *left, const void *right)
{
    const struct organism *const a = *(const struct organism *const *)left;
    const struct organism *const b = *(const struct organism *const *)right;
    return a->fitness != b->fitness ? (a->fitness < b->fitness) - (a->fitness > b->fitness)
                                    : (a > b) - (a < b);
}

struct species_group {
    const struct organism **members; /* the fittest first */
    size_t count;
    double shared_fitness;
    size_t children;
};

/* Fitness sharing: a species scores the mean of its members' rank scores, so that none grows by its
 * numbers alone. */
static void group_by_species(struct population *population, const struct organism *const *ranked,
                             struct species_group *groups)
{
    for (size_t rank = 0; rank < population->size; rank++) {
        struct species_group *const group = &groups[ranked[rank]->species];
        const double rank_score = 1 - (double)rank / (double)population->size;
        group->members =
            arena_extend(group->members, group->count, sizeof(const struct organism *));
        group->members[group->count++] = ranked[rank];
        group->shared_fitness +=
            (rank_score * rank_score - group->shared_fitness) / (double)group->count;
    }
    for (size_t i = 0; i < population->species_count; i++) {
        struct species *const species = &population->species[i];
        if (groups[i].count == 0)
            continue;
        const struct organism *const best = groups[i].members[0];
        species->stagnation = best->fitness > species->best_fitness ? 0 : species->stagnation + 1;
        species->best_fitness = fmax(species->best_fitness, best->fitness);
        species->representative = best->genome;
        if (species->stagnation > MOST_STAGNATION && best != ranked[0])
            groups[i].shared_fitness = 0;
    }
}

/* Gives each place in the next generation to the species with the highest shared fitness per child,
 * counting that place. */
static void allot_children(struct species_group *groups, size_t count, size_t places)
{
    for (; places > 0; places--) {
        struct species_group *best = groups;
        for (struct species_group *it = groups; it < groups + count; it++)
            if (it->shared_fitness * (double)(best->children + 1) >
                best->shared_fitness * (double)(it->children + 1))
                best = it;
        best->children++;
    }
}

static const struct organism *draw_parent(const struct organism *const *ranked, size_t count,
                                          struct hash *rng)
{
    return ranked[rng_below(rng, (size_t)ceil(survival_rate * (double)count))];
}

static struct genome breed(struct population *population, const struct organism *const *ranked,
                           const struct species_group *group)
{
    struct hash *const rng = &population->context.rng;
    const struct organism *const mother = draw_parent(group->members, group->count, rng);
    const struct organism *father = mother;
    const double draw = rng_uniform(rng);
    if (draw < interspecies_rate)
        father = draw_parent(ranked, population->size, rng);
    else if (draw < crossover_rate)
        father = draw_parent(group->members, group->count, rng);
    const bool mother_is_fitter = mother->fitness >= father->fitness;
    struct genome child = genome_cross(&(mother_is_fitter ? mother : father)->genome,
                                       &(mother_is_fitter ? father : mother)->genome, rng);
    genome_mutate(&child, &population->context);
    return child;
}

void population_advance(struct population *population)
{
    /* The list of innovations outlives the mark below only if it exists before it. */
    struct genome_context *const context = &population->context;
    if (!context->innovations)
        genome_add_link(&(struct genome){0}, context);
    const uint64_t mark = arena_mark();
    const size_t size = population->size;
    const struct organism **const ranked = arena_alloc(size, sizeof(const struct organism *));
    struct species_group *const groups = arena_alloc(population->species_count, sizeof *groups);
    struct genome *const children = arena_alloc(size, sizeof *children);
    for (size_t i = 0; i < size; i++)
        ranked[i] = &population->organisms[i];
    qsort(ranked, size, sizeof(const struct organism *), by_fitness);
    group_by_species(population, ranked, groups);
    allot_children(groups, population->species_count, size - 1);

    size_t born = 0;
    size_t living = 0;
    children[born++] = ranked[0]->genome;
    for (size_t i = 0; i < population->species_count; i++) {
        const struct species_group *const group = &groups[i];
        for (size_t child = 0; child < group->children; child++) {
            const bool champion =
                child == 0 && group->children > 2 && group->members[0] != ranked[0];
            children[born++] =
                champion ? group->members[0]->genome : breed(population, ranked, group);
        }
        if (group->children > 0)
            population->species[living++] = population->species[i];
    }
    population->species_count = living;
    for (size_t i = 0; i < size; i++)
        population->organisms[i].genome = children[i];
    arena_release(mark);

    speciate(population);
    const bool crowded = population->species_count > 1 + size / USUAL_SPECIES_SIZE;
    population->threshold =
        fmax(threshold_step, population->threshold + (crowded ? threshold_step : -threshold_step));
    population->generation++;
}

void population_pack(struct text *out, const struct population *population)
{
    const struct genome_context *const context = &population->context;
    text_append(out, population, sizeof *population);
    text_append(out, population->organisms, population->size * sizeof(struct organism));
    text_append(out, population->species, population->size * sizeof(struct species));
    text_append(out, context->innovations, context->innovation_count * sizeof(struct innovation));
}

static void *unpack_copy(struct unpacker *in, size_t count, size_t size)
{
    in->failed |= count > in->left / size;
    const void *const bytes = in->failed ? NULL : unpack_bytes(in, count * size);
    return bytes ? memcpy(arena_alloc(count + 1, size), bytes, count * size) : NULL;
}

void population_unpack(struct unpacker *in, struct population *population)
{
    const struct population *const head = unpack_copy(in, 1, sizeof *head);
    if (!head)
        return;
    *population = *head;
    population->organisms = unpack_copy(in, head->size, sizeof(struct organism));
    population->species = unpack_copy(in, head->size, sizeof(struct species));
    struct genome_context *const context = &population->context;
    const struct innovation *const innovations =
        unpack_copy(in, head->context.innovation_count, sizeof *innovations);
    context->innovations = NULL;
    context->innovation_count = 0;
    for (size_t i = 0; innovations && i < head->context.innovation_count; i++)
        *ARENA_PUSH(context->innovations, context->innovation_count) = innovations[i];
}
