/* Tarjan's algorithm, on explicit stacks, yields each strongly connected component (a "cycle" here)
 * after everything that it calls. Facts about callees are gathered in that order, and facts about
 * callers in the reverse. */
#include "extract/source/callgraph.h"

#include "base/arena.h"
#include "extract/source/overloads.h"

/* The callee of a call to a function that is defined elsewhere. */
#define NOT_LOCAL SIZE_MAX

struct vertex {
    size_t *callees; /* one for each call */
    size_t next_call;
    size_t index, low; /* 0 until visited */
    size_t cycle;      /* 0 until finished; then the same for all members of one */
};

struct search {
    struct source_function *functions;
    struct vertex *vertices;
    size_t *path, path_length;
    size_t *open, open_count;
    size_t *finished, finished_count;
    size_t visits;
};

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static void gather_from_callees(const struct search *search, size_t member, struct hash *sum)
{
    struct source_function *const function = &search->functions[member];
    uint32_t *const count = function->features.of;
    struct hash hash = function->hash;
    for (size_t i = 0; i < function->call_count; i++) {
        const size_t target = search->vertices[member].callees[i];
        if (target == NOT_LOCAL)
            continue;
        count[SOURCE_LOCAL_CALLS]++;
        if (search->vertices[target].cycle == search->vertices[member].cycle) {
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
        search->vertices[member].cycle = root + 1;
        search->finished[search->finished_count++] = member;
    } while (member != root);
    struct hash sum = {0};
    for (size_t i = first; i < search->finished_count; i++)
        gather_from_callees(search, search->finished[i], &sum);
    for (size_t i = first; i < search->finished_count; i++)
        hash_add(&search->functions[search->finished[i]].hash, sum);
}

static void visit(struct search *search, size_t function)
{
    search->vertices[function].index = search->vertices[function].low = ++search->visits;
    search->path[search->path_length++] = function;
    search->open[search->open_count++] = function;
}

static void search_from(struct search *search, size_t start)
{
    visit(search, start);
    while (search->path_length > 0) {
        const size_t current = search->path[search->path_length - 1];
        struct vertex *const vertex = &search->vertices[current];
        if (vertex->next_call == search->functions[current].call_count) {
            search->path_length--;
            if (vertex->low == vertex->index)
                finish_cycle(search, current);
            continue;
        }
        const size_t target = vertex->callees[vertex->next_call];
        if (target != NOT_LOCAL && search->vertices[target].index == 0) {
            visit(search, target); /* this call is looked at again on the way back */
            continue;
        }
        if (target != NOT_LOCAL && !search->vertices[target].cycle &&
            search->vertices[target].low < vertex->low)
            vertex->low = search->vertices[target].low;
        vertex->next_call++;
    }
}

static void propagate_to_callees(const struct search *search, size_t caller)
{
    const struct source_function *const function = &search->functions[caller];
    for (size_t i = 0; i < function->call_count; i++) {
        const size_t target = search->vertices[caller].callees[i];
        if (target == NOT_LOCAL || search->vertices[target].cycle == search->vertices[caller].cycle)
            continue;
        uint32_t *const callee = search->functions[target].features.of;
        callee[SOURCE_CALLERS]++;
        callee[SOURCE_CALL_LOOP_DEPTH] =
            larger(callee[SOURCE_CALL_LOOP_DEPTH],
                   function->features.of[SOURCE_CALL_LOOP_DEPTH] + function->calls[i].loop_depth);
    }
}

void callgraph_propagate(struct source_unit *unit, bool cplusplus)
{
    struct source_function *const functions = cplusplus ? unit->definitions : unit->functions;
    const size_t count = cplusplus ? unit->definition_count : unit->count;
    const uint64_t mark = arena_mark();
    struct search search = {
        .functions = functions,
        .vertices = arena_alloc(count, sizeof(struct vertex)),
        .path = arena_alloc(count, sizeof(size_t)),
        .open = arena_alloc(count, sizeof(size_t)),
        .finished = arena_alloc(count, sizeof(size_t)),
    };
    for (size_t i = 0; i < count; i++) {
        const struct source_function *const function = &functions[i];
        search.vertices[i].callees = arena_alloc(function->call_count, sizeof(size_t));
        for (size_t j = 0; j < function->call_count; j++) {
            const char *const name = function->calls[j].name;
            const struct source_function *const callee =
                cplusplus ? overloads_find_callee(unit, function, name) : source_find(unit, name);
            search.vertices[i].callees[j] = callee ? (size_t)(callee - functions) : NOT_LOCAL;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (search.vertices[i].index == 0)
            search_from(&search, i);
    for (size_t i = count; i > 0; i--)
        propagate_to_callees(&search, search.finished[i - 1]);
    arena_release(mark);
}
