#include "train/neat/population.h"

#include "base/arena.h"
#include "base/rng.h"

#include <stdlib.h>
#include <string.h>

/* Of a species, the share that may be parents; of children, those with two. */
static const double surviving = 0.3, crossed = 0.5, crossed_abroad = 0.05;
static const double first_reach = 3, reach_step = 0.25;

/* The reach is adjusted to give a species for every so many organisms. */
enum { USUAL_SPECIES_SIZE = 12, MOST_IDLE = 20 };

static size_t find_species(struct population *population, const struct genome *genome)
{
    size_t nearest = 0;
    double least = INFINITY;
    for (size_t i = 0; i < population->species_count; i++) {
        const double distance = genome_distance(genome, &population->species[i].likeness);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (least < population->reach || population->species_count == population->size)
        return nearest;
    population->species[population->species_count] = (struct species){*genome, -INFINITY, 0};
    return population->species_count++;
}

static void settle(struct population *population)
{
    for (struct organism *it = population->organisms; it < population->organisms + population->size;
         it++) {
        it->network = genome_express(&it->genome);
        it->species = find_species(population, &it->genome);
        it->fitness = 0;
    }
}

static void link_all(struct genome *genome, struct lineage *lineage)
{
    for (uint64_t left = lineage->outputs; left; left &= left - 1)
        for (uint32_t input = 0; input < lineage->inputs; input++)
            genome_link(genome, lineage, input, FIRST_OUTPUT + (uint32_t)__builtin_ctzll(left),
                        (float)rng_normal(&lineage->rng));
}

struct population population_found(const struct founding *founding)
{
    struct population population = {
        .lineage = {.inputs = founding->inputs,
                    .outputs = founding->outputs,
                    .rng = founding->seed},
        .organisms = arena_alloc(founding->size, sizeof(struct organism)),
        .species = arena_alloc(founding->size, sizeof(struct species)),
        .size = founding->size,
        .reach = first_reach,
    };
    struct lineage *const lineage = &population.lineage;
    const struct genome ancestor =
        founding->ancestor ? genome_from(founding->ancestor, lineage) : (struct genome){0};
    for (size_t i = 0; i < founding->size; i++) {
        struct genome *const genome = &population.organisms[i].genome;
        if (ancestor.count > 0 && i % 2 == 0) {
            *genome = ancestor;
            if (i > 0)
                genome_mutate(genome, lineage);
        } else if (founding->sparse) {
            genome_add_link(genome, lineage);
            genome_add_link(genome, lineage);
        } else {
            link_all(genome, lineage);
        }
    }
    settle(&population);
    return population;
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

struct clan {
    const struct organism **members; /* the fittest first */
    size_t count;
    double merit;
    size_t children;
};

/* A species has the mean merit of its members, so that none grows by its numbers alone. */
static void gather(struct population *population, const struct organism *const *ranked,
                   struct clan *clans)
{
    for (size_t rank = 0; rank < population->size; rank++) {
        struct clan *const clan = &clans[ranked[rank]->species];
        const double standing = 1 - (double)rank / (double)population->size;
        clan->members = arena_extend(clan->members, clan->count, sizeof(const struct organism *));
        clan->members[clan->count++] = ranked[rank];
        clan->merit += (standing * standing - clan->merit) / (double)clan->count;
    }
    for (size_t i = 0; i < population->species_count; i++) {
        struct species *const species = &population->species[i];
        if (clans[i].count == 0)
            continue;
        const struct organism *const best = clans[i].members[0];
        species->idle = best->fitness > species->record ? 0 : species->idle + 1;
        species->record = best->fitness;
        species->likeness = best->genome;
        if (species->idle > MOST_IDLE && best != ranked[0])
            clans[i].merit = 0;
    }
}

/* Each place goes to the species with most merit for each child that it would then have. */
static void apportion(struct clan *clans, size_t count, size_t places)
{
    for (; places > 0; places--) {
        struct clan *best = clans;
        for (struct clan *it = clans; it < clans + count; it++)
            if (it->merit * (double)(best->children + 1) > best->merit * (double)(it->children + 1))
                best = it;
        best->children++;
    }
}

static const struct organism *draw_parent(const struct organism *const *ranked, size_t count,
                                          struct hash *rng)
{
    return ranked[rng_below(rng, (size_t)ceil(surviving * (double)count))];
}

static struct genome breed(struct population *population, const struct organism *const *ranked,
                           const struct clan *clan)
{
    struct hash *const rng = &population->lineage.rng;
    const struct organism *const mother = draw_parent(clan->members, clan->count, rng);
    const struct organism *father = mother;
    const double lot = rng_uniform(rng);
    if (lot < crossed_abroad)
        father = draw_parent(ranked, population->size, rng);
    else if (lot < crossed)
        father = draw_parent(clan->members, clan->count, rng);
    const bool hers = mother->fitness >= father->fitness;
    struct genome child =
        genome_cross(&(hers ? mother : father)->genome, &(hers ? father : mother)->genome, rng);
    genome_mutate(&child, &population->lineage);
    return child;
}

void population_advance(struct population *population)
{
    /* The list of innovations outlives the mark below only if it exists before it. */
    struct lineage *const lineage = &population->lineage;
    if (!lineage->innovations)
        genome_add_link(&(struct genome){0}, lineage);
    const uint64_t mark = arena_mark();
    const size_t size = population->size;
    const struct organism **const ranked = arena_alloc(size, sizeof(const struct organism *));
    struct clan *const clans = arena_alloc(population->species_count, sizeof *clans);
    struct genome *const children = arena_alloc(size, sizeof *children);
    for (size_t i = 0; i < size; i++)
        ranked[i] = &population->organisms[i];
    qsort(ranked, size, sizeof(const struct organism *), by_fitness);
    gather(population, ranked, clans);
    apportion(clans, population->species_count, size - 1);

    size_t born = 0;
    size_t living = 0;
    children[born++] = ranked[0]->genome;
    for (size_t i = 0; i < population->species_count; i++) {
        const struct clan *const clan = &clans[i];
        for (size_t child = 0; child < clan->children; child++) {
            const bool champion = child == 0 && clan->children > 2 && clan->members[0] != ranked[0];
            children[born++] =
                champion ? clan->members[0]->genome : breed(population, ranked, clan);
        }
        if (clan->children > 0)
            population->species[living++] = population->species[i];
    }
    population->species_count = living;
    for (size_t i = 0; i < size; i++)
        population->organisms[i].genome = children[i];
    arena_release(mark);

    settle(population);
    const bool crowded = population->species_count > 1 + size / USUAL_SPECIES_SIZE;
    population->reach = fmax(reach_step, population->reach + (crowded ? reach_step : -reach_step));
    population->generation++;
}

void population_pack(struct text *out, const struct population *population)
{
    const struct lineage *const lineage = &population->lineage;
    text_append(out, population, sizeof *population);
    text_append(out, population->organisms, population->size * sizeof(struct organism));
    text_append(out, population->species, population->size * sizeof(struct species));
    text_append(out, lineage->innovations, lineage->innovation_count * sizeof(struct innovation));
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
    struct lineage *const lineage = &population->lineage;
    const struct innovation *const innovations =
        unpack_copy(in, head->lineage.innovation_count, sizeof *innovations);
    lineage->innovations = NULL;
    lineage->innovation_count = 0;
    for (size_t i = 0; innovations && i < head->lineage.innovation_count; i++)
        *ARENA_PUSH(lineage->innovations, lineage->innovation_count) = innovations[i];
}
