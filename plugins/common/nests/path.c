#include "plugins/common/nests/path.h"

static uint64_t bit(int block)
{
    return (uint64_t)1 << block;
}

/* The blocks that follow `start` in one iteration of the outer loop, with `start` itself. */
static uint64_t reachable_from(const struct nest *nest, int start)
{
    uint64_t reached = bit(start);
    for (int block = start; block < (int)nest->block_count; block++)
        for (int i = 0; i < 2 && reached & bit(block); i++)
            if (nest->blocks[block].successors[i] > block)
                reached |= bit(nest->blocks[block].successors[i]);
    return reached;
}

static unsigned loops_after(const struct nest *nest, int block, int around)
{
    const uint64_t reached = reachable_from(nest, block);
    unsigned count = 0;
    for (unsigned i = 1; i < nest->loop_count; i++)
        count += nest->loops[i].parent == around && reached & bit(nest->loops[i].header);
    return count;
}

static unsigned predecessor_count(const struct nest *nest, int block)
{
    unsigned count = 0;
    for (unsigned i = 0; i < nest->block_count; i++)
        count += nest->blocks[i].successors[0] == block || nest->blocks[i].successors[1] == block;
    return count;
}

/* Whether a block may run although the original code would have gone round it. */
static bool is_harmless(const struct nest *nest, int block)
{
    for (const struct nest_value *it = nest->values; it < nest->values + nest->value_count; it++)
        if (it->block == block && (it->may_trap || it->kind == NEST_LOAD ||
                                   it->kind == NEST_STORE || it->kind >= NEST_OTHER))
            return false;
    return true;
}

static bool is_arm(const struct nest *nest, int block, int loop)
{
    const struct nest_block *const it = &nest->blocks[block];
    return it->loop == loop && it->condition == NEST_NONE && it->successors[0] > block &&
           predecessor_count(nest, block) == 1 && is_harmless(nest, block);
}

static void append(struct path *path, int block, unsigned stage)
{
    path->blocks[path->length++] = block;
    path->is_on_path[block] = path->always_runs[block] = true;
    path->stage[block] = stage;
}

/* Appends the arms of a branch that can become selects, and returns their join; or NEST_NONE. */
static int take_arms(const struct nest *nest, int block, struct path *path)
{
    const struct nest_block *const head = &nest->blocks[block];
    int ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = is_arm(nest, head->successors[i], head->loop)
                      ? nest->blocks[head->successors[i]].successors[0]
                      : head->successors[i];
    if (ends[0] != ends[1] || head->successors[0] == head->successors[1] ||
        nest->blocks[ends[0]].loop != head->loop)
        return NEST_NONE;
    for (int i = 0; i < 2; i++)
        if (head->successors[i] != ends[i])
            append(path, head->successors[i], path->stage[block]);
    path->selecting[ends[0]] = block;
    return ends[0];
}

/* The block after one that does not end its loop, or NEST_NONE. */
static int step_from(const struct nest *nest, int block, struct path *path)
{
    const struct nest_block *const it = &nest->blocks[block];
    if (it->condition == NEST_NONE)
        return it->successors[0];
    const int join = take_arms(nest, block, path);
    if (join != NEST_NONE)
        return join;
    const unsigned if_true = loops_after(nest, it->successors[0], it->loop);
    const unsigned if_false = loops_after(nest, it->successors[1], it->loop);
    if (if_true != if_false)
        path->guarded[block] = it->successors[if_true < if_false];
    return path->guarded[block];
}

/* A jammed loop runs its latch in the last iteration too. */
static bool take_latch(const struct nest *nest, int loop, struct path *path)
{
    const struct nest_loop *const it = &nest->loops[loop];
    if (it->latch == it->exiting)
        return true;
    const int *const targets = nest->blocks[it->exiting].successors;
    if ((targets[0] != it->latch && targets[1] != it->latch) || !is_harmless(nest, it->latch))
        return false;
    append(path, it->latch, path->stage[it->exiting]);
    return true;
}

/* A block runs in any case if no edge jumps over it. */
static void mark_rest(const struct nest *nest, int start, struct path *path)
{
    const uint64_t reached = reachable_from(nest, start);
    int furthest = start;
    for (int block = start; block < (int)nest->block_count; block++) {
        if (!(reached & bit(block)))
            continue;
        path->is_in_rest[block] = true;
        path->always_runs[block] = furthest <= block;
        for (int i = 0; i < 2; i++)
            if (nest->blocks[block].successors[i] > furthest)
                furthest = nest->blocks[block].successors[i];
        if (block == nest->loops[0].exiting)
            furthest = NEST_MOST_BLOCKS;
    }
}

bool path_find(const struct nest *nest, unsigned loops, struct path *path)
{
    *path = (struct path){0};
    for (int i = 0; i < NEST_MOST_BLOCKS; i++)
        path->guarded[i] = path->selecting[i] = NEST_NONE;
    unsigned stage = 1;
    for (int block = 0, previous = NEST_NONE;;) {
        if (block == NEST_NONE || block == nest->loops[0].exiting || path->is_on_path[block])
            return false;
        const int loop = nest->blocks[block].loop;
        const bool is_child = nest->loops[loop].parent == 0;
        if (is_child && block == nest->loops[loop].header) {
            stage++;
            path->last_loop = loop;
            path->before_last_loop = previous;
        }
        append(path, block, stage);
        previous = block;
        if (block != nest->loops[loop].exiting) {
            block = step_from(nest, block, path);
            continue;
        }
        if (!take_latch(nest, loop, path))
            return false;
        block = nest_exit_of(nest, loop);
        stage += is_child;
        if (is_child && --loops == 0) {
            mark_rest(nest, block, path);
            return path->always_runs[nest->loops[0].exiting];
        }
    }
}

bool path_allows(const struct path *path, int from, int to)
{
    if (from == NEST_NONE)
        return false;
    return path->is_in_rest[from] || (path->is_on_path[from] && (path->guarded[from] == NEST_NONE ||
                                                                 path->guarded[from] == to));
}

int path_only_input(const struct nest *nest, const struct path *path, int phi)
{
    const struct nest_value *const it = &nest->values[phi];
    if (it->kind != NEST_PHI || nest_is_header_phi(nest, phi))
        return NEST_NONE;
    int only = NEST_NONE;
    for (unsigned i = 0; i < it->input_count; i++) {
        const struct nest_input input = nest->inputs[it->first_input + i];
        if (!path_allows(path, input.block, it->block))
            continue;
        if (only != NEST_NONE && only != input.value)
            return NEST_NONE;
        only = input.value;
    }
    return only;
}

bool path_choice_of(const struct nest *nest, const struct path *path, int value,
                    struct choice *choice)
{
    const struct nest_value *const it = &nest->values[value];
    if (it->kind == NEST_SELECT) {
        *choice = (struct choice){nest_input(nest, value, 0), nest_input(nest, value, 1),
                                  nest_input(nest, value, 2)};
        return true;
    }
    if (it->kind != NEST_PHI || path->selecting[it->block] == NEST_NONE ||
        path_only_input(nest, path, value) != NEST_NONE)
        return false;
    const int head = path->selecting[it->block];
    const struct nest_block *const branch = &nest->blocks[head];
    choice->condition = branch->condition;
    for (unsigned i = 0; i < it->input_count; i++) {
        const struct nest_input input = nest->inputs[it->first_input + i];
        const int way = input.block == head ? it->block : input.block;
        if (way == branch->successors[0])
            choice->if_true = input.value;
        else if (way == branch->successors[1])
            choice->if_false = input.value;
    }
    return true;
}
