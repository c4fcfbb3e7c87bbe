#include "profile/samples/sampled_counts.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "predict/profile_format/clang_records.h"
#include "profile/samples/flow.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About the instructions between two samples. Only the ratios of the counts matter. */
static const double count_of_sample = 1e6;
/* With fewer, most of a program's warm functions have none. */
enum { FEW_SAMPLES = 2000 };

struct observation {
    const struct place_frequency *place;
    size_t block;
};

struct sampled_graph {
    struct flow_graph flow;
    struct observation *observations;
    size_t observation_count;
    bool has_samples;
};

static void read_edge(char *item, struct flow_graph *graph)
{
    struct flow_edge edge = {.from = strtoul(item, &item, 16)};
    edge.to = strtoul(item + (*item == ','), &item, 16);
    edge.probability = (double)strtoul(item + (*item == ','), &item, 16) / 65536;
    edge.has_anchor = *item == ',';
    edge.anchor = (uint32_t)strtoul(item + edge.has_anchor, NULL, 16);
    if (edge.from < graph->block_count && edge.to < graph->block_count)
        *ARENA_PUSH(graph->edges, graph->edge_count) = edge;
}

/* The text is as in plugins/common/flow_graph.h. */
static struct sampled_graph read_graph(const char *text, const struct line_samples *samples)
{
    struct sampled_graph graph = {0};
    struct flow_graph *const flow = &graph.flow;
    for (char *rest = string_copy(text), *item; (item = strsep(&rest, " "));) {
        const struct place_frequency *const place =
            *item == 'p' && flow->block_count > 0
                ? line_samples_find(samples, strtoull(item + 1, NULL, 16))
                : NULL;
        if (*item == 'b')
            ARENA_PUSH(flow->blocks, flow->block_count)->instructions =
                (unsigned)strtoul(item + 1, NULL, 16);
        else if (*item == 'e')
            read_edge(item + 1, flow);
        else if (place)
            *ARENA_PUSH(graph.observations, graph.observation_count) =
                (struct observation){place, flow->block_count - 1};
        graph.has_samples |= place && place->has_samples;
    }
    return graph;
}

static int by_place_and_block(const void *left, const void *right)
{
    const struct observation *const a = left;
    const struct observation *const b = right;
    return a->place != b->place ? (a->place > b->place) - (a->place < b->place)
                                : (a->block > b->block) - (a->block < b->block);
}

/* A block gets the mean of its places. All the code of a macro has one place. A place in several
 * blocks tells only of the most frequent one. */
static void observe_blocks(const struct sampled_graph *graph)
{
    struct observation *const all = graph->observations;
    qsort(all, graph->observation_count, sizeof *all, by_place_and_block);
    size_t *const places = arena_alloc(graph->flow.block_count, sizeof *places);
    for (size_t first = 0, end = 0; first < graph->observation_count; first = end) {
        while (end < graph->observation_count && all[end].place == all[first].place)
            end++;
        const bool is_at_most = all[first].block != all[end - 1].block;
        for (size_t i = first; i < end; i++) {
            struct flow_block *const block = &graph->flow.blocks[all[i].block];
            if (places[all[i].block] == 0 || (block->is_at_most && !is_at_most)) {
                places[all[i].block] = 0;
                block->is_at_most = is_at_most;
            }
            if (block->is_at_most == is_at_most)
                block->frequency +=
                    (all[i].place->frequency - block->frequency) / (double)++places[all[i].block];
        }
    }
}

static const char *branches_of(const struct flow_graph *graph)
{
    double weight = 0;
    for (size_t i = 0; i < graph->block_count; i++)
        weight += graph->blocks[i].flow * graph->blocks[i].instructions;
    struct text text = {0};
    text_format(&text, "%.2g %.2g", weight * count_of_sample,
                ceil(graph->blocks[0].flow * count_of_sample));
    for (const struct flow_edge *it = graph->edges; it < graph->edges + graph->edge_count; it++)
        if (it->has_anchor)
            text_format(&text, " %05" PRIx32 "=%.2g", it->anchor, ceil(it->flow * count_of_sample));
    return text.data;
}

/* The compiler still needs these to tell hot code from cold: GCC the largest count, and Clang all
 * of them, in a record whose name is no function's. */
static const char *counts_of(const struct flow_graph *graph, enum family family, const char *symbol)
{
    double peak = 0;
    struct text record = {0};
    text_add(&record, "1 " CLANG_RECORD_MARK " sampled.");
    text_add_escaped(&record, symbol, " " CLANG_RECORD_MARK);
    text_format(&record, " %zu %zu", graph->block_count, graph->block_count);
    for (size_t i = 0; i < graph->block_count; i++) {
        const double count = ceil(graph->blocks[i].flow * count_of_sample);
        peak = fmax(peak, count);
        text_format(&record, " %.0f", count);
    }
    return family == FAMILY_GCC ? string_format("%.0f 0", peak) : record.data;
}

static const char *find_graph(const struct strings *graphs, const struct profile_line *key)
{
    struct text prefix = {0};
    text_format(&prefix, "%s\t%s\t", key->symbol, key->shape);
    text_add_escaped(&prefix, path_base(string_unescape(string_copy(key->file))), "");
    text_add(&prefix, "\t");
    return strings_sorted_after(graphs, prefix.data);
}

bool sampled_counts_infer(const struct session *session, enum family family,
                          const struct line_samples *samples, struct counted_functions *functions,
                          struct strings *warnings)
{
    struct text log = {0};
    file_read(session_path(session, TRIAL_GRAPHS), &log);
    struct strings graphs = strings_split(text_string(&log), "\n");
    strings_sort(&graphs);
    bool any = false;
    for (struct counted_function *it = functions->items; it < functions->items + functions->count;
         it++) {
        const char *const text = find_graph(&graphs, &it->key);
        struct sampled_graph graph = read_graph(text ? text : "", samples);
        if (!graph.has_samples)
            continue;
        observe_blocks(&graph);
        flow_infer(&graph.flow);
        it->inferred.branches = branches_of(&graph.flow);
        it->inferred.counts = counts_of(&graph.flow, family, it->key.symbol);
        any = it->ran = true;
    }
    if (any && samples->samples < FEW_SAMPLES)
        strings_add(warnings, string_format("only %zu samples are in the program's own code; "
                                            "sample it for longer, to get at least %d",
                                            samples->samples, FEW_SAMPLES));
    return any || error_set("no sample is in a function of this build, so they are of another "
                            "program; or of other sources, or of a build by another compiler");
}
