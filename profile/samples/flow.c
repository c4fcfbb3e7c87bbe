/* This is iterative proportional fitting: each block in turn scales its edges towards one flow. */
#include "profile/samples/flow.h"

#include "base/arena.h"

#include <math.h>

/* No guess is so sure that samples cannot overturn it. */
static const double least_probability = 0.01, least_flow = 1e-12;
/* How far a block moves towards its own frequency, in the first round and in the last. */
static const double first_pull = 0.6, last_pull = 0.1;
/* A block of this many instructions moves half as far as a very long one. */
static const double half_trusted_length = 20;
enum { GUESSING_ROUNDS = 20, FITTING_ROUNDS = 200 };

struct side {
    struct flow_edge **edges;
    size_t count;
};

struct sides {
    struct side in, out;
};

static double flow_of(const struct side *side)
{
    double sum = 0;
    for (size_t i = 0; i < side->count; i++)
        sum += side->edges[i]->flow;
    return sum;
}

static void scale_to(const struct side *side, double flow)
{
    const double factor = flow / flow_of(side);
    for (size_t i = 0; i < side->count; i++)
        side->edges[i]->flow = fmax(side->edges[i]->flow * factor, least_flow);
}

static struct sides *connect(struct flow_graph *graph)
{
    bool *const goes_on = arena_alloc(graph->block_count, sizeof *goes_on);
    for (size_t i = 0; i < graph->edge_count; i++)
        goes_on[graph->edges[i].from] = true;
    for (size_t i = 0; i < graph->block_count; i++)
        if (!goes_on[i])
            *ARENA_PUSH(graph->edges, graph->edge_count) =
                (struct flow_edge){.from = i, .probability = 1};
    struct sides *const sides = arena_alloc(graph->block_count, sizeof *sides);
    for (struct flow_edge *it = graph->edges; it < graph->edges + graph->edge_count; it++) {
        struct side *const ends[] = {&sides[it->from].out, &sides[it->to].in};
        for (size_t i = 0; i < COUNT_OF(ends); i++) {
            ends[i]->edges =
                arena_extend(ends[i]->edges, ends[i]->count, sizeof(struct flow_edge *));
            ends[i]->edges[ends[i]->count++] = it;
        }
    }
    return sides;
}

/* Follows the compiler's guesses from the entry, and scales them to the observed level. */
static void guess(const struct flow_graph *graph, const struct sides *sides)
{
    for (unsigned round = 0; round < GUESSING_ROUNDS; round++) {
        for (size_t i = 0; i < graph->block_count; i++) {
            const struct side *const out = &sides[i].out;
            graph->blocks[i].flow = i == 0 ? 1 : fmax(flow_of(&sides[i].in), least_flow);
            for (size_t j = 0; j < out->count; j++)
                out->edges[j]->flow = fmax(out->edges[j]->probability, least_probability);
            scale_to(out, graph->blocks[i].flow);
        }
    }
    double observed = least_flow;
    double guessed = least_flow;
    for (const struct flow_block *it = graph->blocks; it < graph->blocks + graph->block_count;
         it++) {
        observed += it->frequency;
        guessed += it->frequency > 0 ? it->flow : 0;
    }
    for (size_t i = 0; i < graph->edge_count; i++)
        graph->edges[i].flow *= observed / guessed;
}

static void fit(struct flow_block *block, const struct sides *sides, double pull)
{
    const double out = flow_of(&sides->out);
    double flow = sides->in.count > 0 ? sqrt(flow_of(&sides->in) * out) : out;
    if (block->frequency > 0 && (!block->is_at_most || flow > block->frequency))
        flow *= pow(block->frequency / flow,
                    pull * block->instructions / (block->instructions + half_trusted_length));
    scale_to(&sides->in, flow);
    scale_to(&sides->out, flow);
    block->flow = flow;
}

void flow_infer(struct flow_graph *graph)
{
    const struct sides *const sides = connect(graph);
    guess(graph, sides);
    for (unsigned round = 0; round < FITTING_ROUNDS; round++) {
        const double pull = first_pull + (last_pull - first_pull) * round / FITTING_ROUNDS;
        for (size_t i = 0; i < graph->block_count; i++) {
            const size_t block = round % 2 ? graph->block_count - 1 - i : i;
            fit(&graph->blocks[block], &sides[block], pull);
        }
    }
}
