/* Tarjan's algorithm, on explicit stacks, yields each cycle of functions after everything that it
 * calls. Facts about callees are gathered in that order, and facts about callers in the reverse. */
#include "extract/callgraph.h"

#include "base/arena.h"
#include "extract/overloads.h"

/* The callee of a call to a function that is defined elsewhere. */
#define NOT_LOCAL SIZE_MAX

struct node {
    size_t *callees; /* one for each call */
    size_t next_call;
    size_t index, low; /* 0 until visited */
    size_t cycle;      /* 0 until finished; then the same for all members of one */
};

struct search {
    struct source_function *functions;
    struct node *nodes;
    size_t *path, path_length;
    size_t *open, open_count;
    size_t *finished, finished_count;
    size_t visits;
};

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void absorb_callees(const struct search *search, size_t member, struct hash *sum)
{
    struct source_function *const function = &search->functions[member];
    uint32_t *const count = function->features.of;
    struct hash hash = function->hash;
    for (size_t i = 0; i < function->call_count; i++) {
        const size_t target = search->nodes[member].callees[i];
        if (target == NOT_LOCAL)
            continue;
        count[SOURCE_LOCAL_CALLS]++;
        if (search->nodes[target].cycle == search->nodes[member].cycle) {
            count[SOURCE_RECURSIVE] = 1;
            continue;
        }
        const uint32_t *const callee = search->functions[target].features.of;
        hash_add(&hash, search->functions[target].hash);
        count[SOURCE_CALLEE_LOOPS] += callee[SOURCE_LOOPS];
        const uint32_t below = larger(callee[SOURCE_LOOP_DEPTH], callee[SOURCE_CALLEE_LOOP_DEPTH]);
        if (below > 0)
            count[SOURCE_CALLEE_LOOP_DEPTH] =
                larger(count[SOURCE_CALLEE_LOOP_DEPTH], function->calls[i].loop_depth + below);
    }
    /* A sum, so that it does not matter where the search entered the cycle. */
    sum->low += hash.low;
    sum->high += hash.high;
}

static void finish_cycle(struct search *search, size_t root)
{
    const size_t first = search->finished_count;
    size_t member;
    do {
        member = search->open[--search->open_count];
        search->nodes[member].cycle = root + 1;
        search->finished[search->finished_count++] = member;
    } while (member != root);
    struct hash sum = {0};
    for (size_t i = first; i < search->finished_count; i++)
        absorb_callees(search, search->finished[i], &sum);
    for (size_t i = first; i < search->finished_count; i++)
        hash_add(&search->functions[search->finished[i]].hash, sum);
}

static void visit(struct search *search, size_t function)
{
    search->nodes[function].index = search->nodes[function].low = ++search->visits;
    search->path[search->path_length++] = function;
    search->open[search->open_count++] = function;
}

static void search_from(struct search *search, size_t start)
{
    visit(search, start);
    while (search->path_length > 0) {
        const size_t current = search->path[search->path_length - 1];
        struct node *const node = &search->nodes[current];
        if (node->next_call == search->functions[current].call_count) {
            search->path_length--;
            if (node->low == node->index)
                finish_cycle(search, current);
            continue;
        }
        const size_t target = node->callees[node->next_call];
        if (target != NOT_LOCAL && search->nodes[target].index == 0) {
            visit(search, target); /* this call is looked at again on the way back */
            continue;
        }
        if (target != NOT_LOCAL && !search->nodes[target].cycle &&
            search->nodes[target].low < node->low)
            node->low = search->nodes[target].low;
        node->next_call++;
    }
}

static void inform_callees(const struct search *search, size_t caller)
{
    const struct source_function *const function = &search->functions[caller];
    for (size_t i = 0; i < function->call_count; i++) {
        const size_t target = search->nodes[caller].callees[i];
        if (target == NOT_LOCAL || search->nodes[target].cycle == search->nodes[caller].cycle)
            continue;
        uint32_t *const callee = search->functions[target].features.of;
        callee[SOURCE_CALLERS]++;
        callee[SOURCE_CALL_LOOP_DEPTH] =
            larger(callee[SOURCE_CALL_LOOP_DEPTH],
                   function->features.of[SOURCE_CALL_LOOP_DEPTH] + function->calls[i].loop_depth);
    }
}

void callgraph_spread(struct source_unit *unit, bool cplusplus)
{
    struct source_function *const functions = cplusplus ? unit->definitions : unit->functions;
    const size_t count = cplusplus ? unit->definition_count : unit->count;
    const uint64_t mark = arena_mark();
    struct search search = {
        .functions = functions,
        .nodes = arena_alloc(count, sizeof(struct node)),
        .path = arena_alloc(count, sizeof(size_t)),
        .open = arena_alloc(count, sizeof(size_t)),
        .finished = arena_alloc(count, sizeof(size_t)),
    };
    for (size_t i = 0; i < count; i++) {
        const struct source_function *const function = &functions[i];
        search.nodes[i].callees = arena_alloc(function->call_count, sizeof(size_t));
        for (size_t j = 0; j < function->call_count; j++) {
            const char *const name = function->calls[j].name;
            const struct source_function *const callee =
                cplusplus ? overloads_find_callee(unit, function, name) : source_find(unit, name);
            search.nodes[i].callees[j] = callee ? (size_t)(callee - functions) : NOT_LOCAL;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (search.nodes[i].index == 0)
            search_from(&search, i);
    for (size_t i = count; i > 0; i--)
        inform_callees(&search, search.finished[i - 1]);
    arena_release(mark);
}
