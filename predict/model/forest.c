#include "predict/model/forest.h"

#include "base/arena.h"

#include <string.h>

enum { NODE_BYTES = 8 };

struct branch {
    uint32_t node, candidates;
};

static void score_tree(const struct tree_node *nodes, struct branch at,
                       const struct feature_vector *feature_vector, float *scores)
{
    struct branch waiting[MOST_CANDIDATES]; /* their sets of candidates are disjoint */
    for (size_t count = 0;;) {
        const struct tree_node *const node = &nodes[at.node];
        const uint32_t passing = at.candidates & node->candidates;
        if (node->low == 0) {
            for (uint32_t left = at.candidates; left; left &= left - 1)
                scores[__builtin_ctz(left)] += node->value;
            if (count == 0)
                return;
            at = waiting[--count];
        } else if (node->candidates == 0) {
            at.node = node->low + (feature_vector->at[node->feature] >= node->least);
        } else if (passing == 0 || passing == at.candidates) {
            at.node = node->low + (passing != 0);
        } else {
            waiting[count++] = (struct branch){node->low + 1, passing};
            at = (struct branch){node->low, at.candidates ^ passing};
        }
    }
}

void forest_score(const struct forest *forest, const struct feature_vector *feature_vector,
                  size_t count, float scores[MOST_CANDIDATES])
{
    const uint32_t all = (uint32_t)((UINT64_C(1) << count) - 1);
    memset(scores, 0, MOST_CANDIDATES * sizeof *scores);
    for (size_t i = 0; i < forest->tree_count; i++)
        score_tree(forest->nodes, (struct branch){forest->roots[i], all}, feature_vector, scores);
}

float forest_trace(const struct forest *forest, const struct feature_vector *feature_vector,
                   size_t candidate, float attribution[FEATURE_COUNT])
{
    float sum = 0;
    for (size_t i = 0; i < forest->tree_count; i++) {
        const struct tree_node *node = &forest->nodes[forest->roots[i]];
        while (node->low) {
            const uint32_t passes = node->candidates
                                        ? node->candidates >> candidate & 1
                                        : feature_vector->at[node->feature] >= node->least;
            const struct tree_node *const next = &forest->nodes[node->low + passes];
            if (attribution && !node->candidates)
                attribution[node->feature] += next->value - node->value;
            node = next;
        }
        sum += node->value;
    }
    return sum;
}

void forest_pack(struct text *out, const struct forest *forest)
{
    pack_number(out, forest->node_count, 4);
    for (const struct tree_node *it = forest->nodes; it < forest->nodes + forest->node_count;
         it++) {
        pack_float(out, it->value);
        pack_number(out, it->low, 4);
        if (it->low)
            pack_number(out, it->candidates, 4);
        if (it->low && !it->candidates) {
            pack_number(out, it->feature, 2);
            pack_number(out, (uint16_t)it->least, 2);
        }
    }
    pack_number(out, forest->tree_count, 4);
    for (size_t i = 0; i < forest->tree_count; i++)
        pack_number(out, forest->roots[i], 4);
}

struct forest forest_unpack(struct unpacker *in, const struct feature_layout *layout)
{
    struct forest forest = {.node_count = unpack_count(in, NODE_BYTES)};
    forest.nodes = arena_alloc(forest.node_count, sizeof *forest.nodes);
    for (size_t i = 0; i < forest.node_count; i++) {
        struct tree_node *const node = &forest.nodes[i];
        node->value = unpack_finite(in);
        node->low = (uint32_t)unpack_number(in, 4);
        if (node->low) {
            in->failed |= node->low <= i || node->low >= forest.node_count - 1;
            node->candidates = (uint32_t)unpack_number(in, 4);
        }
        if (node->low && !node->candidates) {
            node->feature = (uint16_t)feature_unpack(in, layout);
            node->least = (int16_t)unpack_number(in, 2);
        }
    }
    forest.tree_count = unpack_count(in, 4);
    forest.roots = arena_alloc(forest.tree_count, sizeof *forest.roots);
    for (size_t i = 0; i < forest.tree_count; i++) {
        forest.roots[i] = (uint32_t)unpack_number(in, 4);
        in->failed |= forest.roots[i] >= forest.node_count;
    }
    return forest;
}
