#include "train/neat/genome.h"

#include "base/arena.h"
#include "base/rng.h"

#include <string.h>

/* The chances of each mutation in one child. */
static const double add_link_rate = 0.3, add_node_rate = 0.05, remove_link_rate = 0.15,
                    toggle_link_rate = 0.04;
static const double shift_weights_rate = 0.7;
static const double usual_step = 0.5, most_weight = (double)INT8_MAX / WEIGHT_ONE;
/* What a difference of 1 in the mean weight counts for, in genes. */
static const double weight_distance = 0.4;

enum { MOST_TRIES = 12, MOST_HIDDEN = NODE_COUNT - FIRST_HIDDEN };

static uint32_t innovation_of(struct genome_context *context, uint32_t from, uint32_t to)
{
    for (size_t i = 0; i < context->innovation_count; i++)
        if (context->innovations[i].from == from && context->innovations[i].to == to)
            return (uint32_t)i;
    *ARENA_PUSH(context->innovations, context->innovation_count) = (struct innovation){from, to, 0};
    return (uint32_t)context->innovation_count - 1;
}

struct nodes {
    uint32_t items[2 * MOST_LINKS + 1];
    size_t count;
};

/* Returns the node's index in the list, adding it first if it is not there. */
static size_t nodes_place(struct nodes *nodes, uint32_t node)
{
    size_t at = 0;
    while (at < nodes->count && nodes->items[at] != node)
        at++;
    if (at == nodes->count)
        nodes->items[nodes->count++] = node;
    return at;
}

static bool leads_to(const struct genome *genome, uint32_t start, uint32_t goal)
{
    struct nodes reached = {{start}, 1};
    for (size_t next = 0; next < reached.count; next++) {
        if (reached.items[next] == goal)
            return true;
        for (const struct gene *it = genome->genes; it < genome->genes + genome->count; it++)
            if (it->from == reached.items[next])
                nodes_place(&reached, it->to);
    }
    return false;
}

static struct nodes hidden_nodes(const struct genome *genome)
{
    struct nodes nodes = {0};
    for (const struct gene *it = genome->genes; it < genome->genes + genome->count; it++) {
        if (it->from >= FIRST_HIDDEN)
            nodes_place(&nodes, it->from);
        if (it->to >= FIRST_HIDDEN)
            nodes_place(&nodes, it->to);
    }
    return nodes;
}

bool genome_link(struct genome *genome, struct genome_context *context, uint32_t from, uint32_t to,
                 float weight)
{
    if (genome->count == MOST_LINKS || leads_to(genome, to, from))
        return false;
    const uint32_t innovation = innovation_of(context, from, to);
    struct gene *const end = genome->genes + genome->count;
    struct gene *at = genome->genes;
    while (at < end && at->innovation < innovation)
        at++;
    if (at < end && at->innovation == innovation)
        return false;
    memmove(at + 1, at, (size_t)(end - at) * sizeof *at);
    *at = (struct gene){innovation, from, to, weight, true};
    genome->count++;
    return true;
}

/* The place of a mask's set bit number `index`, counting from the lowest. */
static uint32_t nth_bit(uint64_t mask, size_t index)
{
    for (; index > 0; index--)
        mask &= mask - 1;
    return (uint32_t)__builtin_ctzll(mask);
}

static uint32_t draw_output(struct genome_context *context)
{
    const size_t count = (size_t)__builtin_popcountll(context->outputs);
    return FIRST_OUTPUT + nth_bit(context->outputs, rng_below(&context->rng, count));
}

static const struct gene *draw_gene(const struct genome *genome, struct genome_context *context)
{
    return &genome->genes[rng_below(&context->rng, genome->count)];
}

/* With many outputs, a random link would rarely reach one that is in use. So half of the new links
 * lead to a node that an existing gene leads to. */
void genome_add_link(struct genome *genome, struct genome_context *context)
{
    struct hash *const rng = &context->rng;
    const struct nodes hidden = hidden_nodes(genome);
    const size_t inputs = context->inputs - (size_t)__builtin_popcountll(context->ignored_inputs);
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        const size_t source = rng_below(rng, inputs + hidden.count);
        const uint32_t from = source < inputs ? nth_bit(~context->ignored_inputs, source)
                                              : hidden.items[source - inputs];
        const bool reuses_node = genome->count > 0 && rng_uniform(rng) < 0.5;
        const uint32_t to = reuses_node ? draw_gene(genome, context)->to : draw_output(context);
        if (genome_link(genome, context, from, to, (float)rng_normal(rng)))
            return;
    }
}

void genome_add_node(struct genome *genome, struct genome_context *context)
{
    struct nodes hidden = hidden_nodes(genome);
    const size_t known = hidden.count;
    if (genome->count == 0 || genome->count + 2 > MOST_LINKS || known == MOST_HIDDEN)
        return;
    struct gene *const gene = &genome->genes[draw_gene(genome, context) - genome->genes];
    const struct gene old = *gene;
    uint32_t *const middle = &context->innovations[old.innovation].middle;
    if (!old.enabled)
        return;
    *middle = *middle ? *middle : FIRST_HIDDEN + context->hidden_count++;
    const uint32_t node = *middle;
    if (nodes_place(&hidden, node) < known)
        return;
    gene->enabled = false;
    genome_link(genome, context, old.from, node, 1);
    genome_link(genome, context, node, old.to, old.weight);
}

void genome_drop_ignored_inputs(struct genome *genome, const struct genome_context *context)
{
    size_t kept = 0;
    for (const struct gene *it = genome->genes; it < genome->genes + genome->count; it++)
        if (it->from >= context->inputs || !(context->ignored_inputs >> it->from & 1))
            genome->genes[kept++] = *it;
    genome->count = kept;
}

static void shift_weights(struct genome *genome, struct hash *rng)
{
    const double rate = fmin(1, 2.5 / (double)genome->count);
    for (struct gene *it = genome->genes; it < genome->genes + genome->count; it++) {
        if (rng_uniform(rng) > rate)
            continue;
        const double weight = rng_uniform(rng) < 0.1 ? 2 * rng_normal(rng)
                                                     : it->weight + usual_step * rng_normal(rng);
        it->weight = (float)fmax(-most_weight, fmin(weight, most_weight));
    }
}

void genome_mutate(struct genome *genome, struct genome_context *context)
{
    struct hash *const rng = &context->rng;
    if (genome->count > 0) {
        const size_t at = rng_below(rng, genome->count);
        struct gene *const gene = &genome->genes[at];
        if (rng_uniform(rng) < remove_link_rate)
            memmove(gene, gene + 1, (--genome->count - at) * sizeof *gene);
        else if (rng_uniform(rng) < toggle_link_rate)
            gene->enabled = !gene->enabled;
    }
    if (genome->count > 0 && rng_uniform(rng) < shift_weights_rate)
        shift_weights(genome, rng);
    if (rng_uniform(rng) < add_node_rate)
        genome_add_node(genome, context);
    if (genome->count == 0 || rng_uniform(rng) < add_link_rate)
        genome_add_link(genome, context);
}

/* Returns the gene with this innovation number, or NULL. `*from` is where the search resumes, so
 * successive calls must ask for rising numbers. */
static const struct gene *find_matching_gene(const struct genome *genome, uint32_t innovation,
                                             size_t *from)
{
    while (*from < genome->count && genome->genes[*from].innovation < innovation)
        ++*from;
    return *from < genome->count && genome->genes[*from].innovation == innovation
               ? &genome->genes[*from]
               : NULL;
}

struct genome genome_cross(const struct genome *fitter, const struct genome *other,
                           struct hash *rng)
{
    struct genome child = *fitter;
    size_t from = 0;
    for (struct gene *it = child.genes; it < child.genes + child.count; it++) {
        const struct gene *const theirs = find_matching_gene(other, it->innovation, &from);
        if (theirs && rng_uniform(rng) < 0.5)
            *it = *theirs;
    }
    return child;
}

double genome_distance(const struct genome *a, const struct genome *b)
{
    size_t from = 0;
    size_t common = 0;
    double gaps = 0;
    for (const struct gene *it = a->genes; it < a->genes + a->count; it++) {
        const struct gene *const theirs = find_matching_gene(b, it->innovation, &from);
        common += theirs != NULL;
        gaps += theirs ? fabsf(it->weight - theirs->weight) : 0;
    }
    return (double)(a->count + b->count - 2 * common) +
           (common > 0 ? weight_distance * gaps / (double)common : 0);
}

/* Whether any gene that is `left` leads into the node, or out of it. */
static bool touches(const struct genome *genome, const bool *left, uint32_t node, bool into)
{
    for (size_t i = 0; i < genome->count; i++)
        if (left[i] && (into ? genome->genes[i].to : genome->genes[i].from) == node)
            return true;
    return false;
}

static void find_live(const struct genome *genome, bool *live)
{
    for (size_t i = 0; i < genome->count; i++)
        live[i] = genome->genes[i].enabled && lroundf(genome->genes[i].weight * WEIGHT_ONE) != 0;
    for (bool any = true; any;) {
        any = false;
        for (size_t i = 0; i < genome->count; i++) {
            const struct gene *const gene = &genome->genes[i];
            if (live[i] &&
                ((gene->from >= FIRST_HIDDEN && !touches(genome, live, gene->from, true)) ||
                 (gene->to >= FIRST_HIDDEN && !touches(genome, live, gene->to, false)))) {
                live[i] = false;
                any = true;
            }
        }
    }
}

static uint8_t renumber(struct nodes *hidden, uint32_t node)
{
    return (uint8_t)(node < FIRST_HIDDEN ? node : FIRST_HIDDEN + nodes_place(hidden, node));
}

struct network genome_express(const struct genome *genome)
{
    struct network network = {0};
    struct nodes hidden = {0};
    bool left[MOST_LINKS] = {0};
    find_live(genome, left);
    for (bool any = true; any;) {
        any = false;
        for (size_t i = 0; i < genome->count; i++) {
            const struct gene *const gene = &genome->genes[i];
            if (!left[i] || touches(genome, left, gene->from, true))
                continue;
            const uint8_t from = renumber(&hidden, gene->from);
            network.links[network.count++] = (struct network_link){
                from, renumber(&hidden, gene->to),
                (int8_t)lround(fmax(-most_weight, fmin(gene->weight, most_weight)) * WEIGHT_ONE)};
            left[i] = false;
            any = true;
        }
    }
    return network;
}

struct genome genome_from(const struct network *network, struct genome_context *context)
{
    struct genome genome = {0};
    const uint32_t earlier = context->hidden_count;
    context->hidden_count += MOST_HIDDEN;
    for (const struct network_link *it = network->links; it < network->links + network->count; it++)
        genome_link(&genome, context, it->from + (it->from >= FIRST_HIDDEN ? earlier : 0),
                    it->to + (it->to >= FIRST_HIDDEN ? earlier : 0),
                    (float)it->weight / WEIGHT_ONE);
    return genome;
}
