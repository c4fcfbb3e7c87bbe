#include "plugins/common/nests/body.h"

#include "plugins/common/fatal.h"

/* A *part* of a value is one of its vectors, or one of its scalars if it is not kept in vectors. */
struct body {
    struct writer *writer;
    struct lanes *lanes;
    const struct nest *nest;
    unsigned lane_count;
    const code_value *trips;
    code_block headers[NEST_MOST_LOOPS];
    code_variable counters[NEST_MOST_LOOPS];
    /* For each carried phi, and for the first of the accesses that share a register. */
    code_variable held[NEST_MOST_VALUES][LAYOUT_MOST_LANES];
    code_value shared[LANES_MOST_ACCESSES];
};

static unsigned lanes_in_part(const struct body *body, int value)
{
    return layout_is_vector(body->lanes, body->writer->layout, value) ? body->writer->layout->group
                                                                      : 1;
}

static bool varies(const struct body *body, int value)
{
    const struct access *const access = body->lanes->of[value].access;
    return access && access->role != ROLE_SHARED ? lanes_vary_in(body->lanes, &access->address)
                                                 : lanes_vary(body->lanes, value);
}

static unsigned part_count(const struct body *body, int value)
{
    return varies(body, value) ? body->lane_count / lanes_in_part(body, value) : 1;
}

/* A part of `value`, in the form that `user` is kept in. */
static code_value part_for(const struct body *body, int user, int value, unsigned part)
{
    return lanes_in_part(body, user) > 1 ? writer_vector(body->writer, value, part)
                                         : writer_scalar(body->writer, value, part);
}

static void define_part(const struct body *body, int value, unsigned part, code_value written)
{
    if (lanes_in_part(body, value) > 1)
        body->writer->vectors[value][part] = written;
    else
        body->writer->scalars[value][part] = written;
}

/* Whether a vector of an access is in one piece in memory. */
static bool is_whole(const struct body *body, const struct access *access)
{
    const int64_t stride = lanes_stride(body->lanes, &access->address);
    const int64_t bytes = body->nest->values[access->value].bytes;
    return lanes_in_part(body, access->value) == 1 || stride == bytes || stride == -bytes;
}

static bool is_reversed(const struct body *body, const struct access *access)
{
    return lanes_in_part(body, access->value) > 1 &&
           lanes_stride(body->lanes, &access->address) < 0;
}

static unsigned lowest_lane(const struct body *body, const struct access *access, unsigned part)
{
    const unsigned size = lanes_in_part(body, access->value);
    return part * size + (is_reversed(body, access) ? size - 1 : 0);
}

static code_value load_part(const struct body *body, const struct access *access, unsigned part)
{
    const struct nest_value *const it = &body->nest->values[access->value];
    const unsigned size = lanes_in_part(body, access->value);
    if (is_whole(body, access)) {
        code_value loaded = code_load(
            writer_address(body->writer, &access->address, lowest_lane(body, access, part)),
            it->type, size, it->statement);
        return is_reversed(body, access) ? code_reverse(loaded) : loaded;
    }
    code_value elements[LAYOUT_MOST_LANES];
    for (unsigned i = 0; i < size; i++)
        elements[i] = code_load(writer_address(body->writer, &access->address, part * size + i),
                                it->type, 1, it->statement);
    return code_vector(elements, size);
}

static void store_part(const struct body *body, const struct access *access, unsigned part,
                       code_value stored)
{
    const struct nest_value *const it = &body->nest->values[access->value];
    const unsigned size = lanes_in_part(body, access->value);
    if (is_whole(body, access)) {
        code_value address =
            writer_address(body->writer, &access->address, lowest_lane(body, access, part));
        code_store(address, is_reversed(body, access) ? code_reverse(stored) : stored,
                   it->statement);
        return;
    }
    for (unsigned i = 0; i < size; i++) {
        code_value address = writer_address(body->writer, &access->address, part * size + i);
        code_store(address, code_element(stored, i), it->statement);
    }
}

/* The access of a value that the jammed code makes, or NULL. */
static const struct access *access_of(const struct body *body, int value)
{
    const struct access *const access = body->lanes->of[value].access;
    return access && access->role != ROLE_REST && !body->lanes->of[value].is_hoisted ? access
                                                                                     : NULL;
}

static void write_access(struct body *body, const struct access *access, unsigned part)
{
    const struct access *const leader = &body->lanes->accesses[access->leader];
    code_value *const shared = &body->shared[access->leader];
    if (access->is_store) {
        code_value stored =
            part_for(body, access->value, nest_input(body->nest, access->value, 1), part);
        if (access->role == ROLE_REGISTER)
            code_set(body->held[leader->value][part], stored);
        else if (access->role == ROLE_SHARED)
            *shared = stored;
        else
            store_part(body, access, part, stored);
        return;
    }
    if (access->role == ROLE_SHARED && !*shared)
        *shared = load_part(body, access, 0);
    define_part(body, access->value, part,
                access->role == ROLE_REGISTER ? code_get(body->held[leader->value][part])
                : access->role == ROLE_SHARED ? *shared
                                              : load_part(body, access, part));
}

/* Writes the accesses of some blocks that have no loop's start or end between them. */
static void write_straight_code(struct body *body, const int *blocks, unsigned count)
{
    const bool by_lane = body->writer->layout->group == 1;
    const struct access *const end = body->lanes->accesses + body->lanes->access_count;
    for (unsigned lane = 0; lane < (by_lane ? body->lane_count : 1); lane++) {
        for (unsigned i = 0; i < count; i++) {
            for (const struct access *it = body->lanes->accesses; it < end; it++) {
                if (it != access_of(body, it->value) ||
                    body->nest->values[it->value].block != blocks[i])
                    continue;
                const unsigned parts = part_count(body, it->value);
                for (unsigned part = lane; part < parts && (!by_lane || part == lane); part++)
                    write_access(body, it, part);
            }
        }
    }
    for (const struct access *it = end; it-- > body->lanes->accesses;) {
        if (it->role == ROLE_SHARED && it->is_store && body->shared[it->leader]) {
            store_part(body, it, 0, body->shared[it->leader]);
            body->shared[it->leader] = NULL;
        }
    }
}

static bool is_jammed_within(const struct body *body, int value, int loop)
{
    return body->lanes->of[value].is_needed && !body->lanes->of[value].is_hoisted &&
           nest_loop_of(body->nest, value) > 0 &&
           nest_encloses(body->nest, loop, nest_loop_of(body->nest, value));
}

static bool is_carried_by(const struct body *body, int value, int loop)
{
    return is_jammed_within(body, value, loop) && nest_loop_of(body->nest, value) == loop &&
           lanes_is_carried(body->lanes, value);
}

/* The access if it is the first of those for which a loop keeps a register, or else NULL. */
static const struct access *register_of(const struct body *body, int value, int loop)
{
    const struct access *const access = access_of(body, value);
    return access && access->role == ROLE_REGISTER && body->nest->loops[loop].parent == 0 &&
                   access == &body->lanes->accesses[access->leader] &&
                   is_jammed_within(body, value, loop)
               ? access
               : NULL;
}

/* Writes what a value in a loop needs from before it, which would otherwise end up in the loop. */
static void prepare(const struct body *body, int value, int loop)
{
    const struct nest_value *const it = &body->nest->values[value];
    const struct access *const access = access_of(body, value);
    const unsigned parts = part_count(body, value);
    for (unsigned part = 0; access && part < parts; part++)
        writer_prepare_address(body->writer, &access->address, lowest_lane(body, access, part));
    if (it->kind != NEST_OPERATION && it->kind != NEST_STORE)
        return;
    for (unsigned i = it->kind == NEST_STORE; i < it->input_count; i++) {
        const int input = nest_input(body->nest, value, i);
        const int home = nest_loop_of(body->nest, input);
        if (home == NEST_NONE || !nest_encloses(body->nest, loop, home))
            for (unsigned part = 0; part < parts; part++)
                part_for(body, value, input, part);
    }
}

static void start_holding(struct body *body, int value, int loop)
{
    const struct access *const access = register_of(body, value, loop);
    if (!access && !is_carried_by(body, value, loop))
        return;
    for (unsigned part = 0; part < part_count(body, value); part++) {
        code_variable variable = body->held[value][part] =
            code_variable_make(body->nest->values[value].type, lanes_in_part(body, value));
        if (!access)
            code_set(variable, part_for(body, value, nest_first_value(body->nest, value), part));
        else if (!access->is_store)
            code_set(variable, load_part(body, access, part));
    }
}

static void open_loop(struct body *body, int loop)
{
    const struct nest *const nest = body->nest;
    for (int value = 0; value < (int)nest->value_count; value++) {
        if (is_jammed_within(body, value, loop) && nest_loop_of(nest, value) == loop)
            prepare(body, value, loop);
        start_holding(body, value, loop);
    }
    body->counters[loop] = code_variable_make(code_integer_type(sizeof(int64_t)), 1);
    code_set(body->counters[loop], code_number(0));
    body->headers[loop] = code_block_make(nest->blocks[nest->loops[loop].header].original);
    code_jump(body->headers[loop]);
    code_continue_in(body->headers[loop]);
    body->writer->counters[loop] = code_get(body->counters[loop]);
    for (int value = 0; value < (int)nest->value_count; value++)
        for (unsigned part = 0; is_carried_by(body, value, loop) && part < part_count(body, value);
             part++)
            define_part(body, value, part, code_get(body->held[value][part]));
}

/* The last store to a register's address, whose aliasing type the memory must end up with. */
static const struct access *last_store_of(const struct body *body, const struct access *leader)
{
    const struct access *it = body->lanes->accesses + body->lanes->access_count - 1;
    while (!it->is_store || it->role != ROLE_REGISTER || it->leader != leader->leader)
        it--;
    return it;
}

static void close_loop(struct body *body, int loop)
{
    enum { PERCENT_LAST = 3 };
    const struct nest *const nest = body->nest;
    for (int value = 0; value < (int)nest->value_count; value++)
        for (unsigned part = 0; is_carried_by(body, value, loop) && part < part_count(body, value);
             part++)
            code_set(body->held[value][part],
                     part_for(body, value, nest_next_value(nest, value), part));
    code_value done = code_compute(CODE_ADD, body->writer->counters[loop], code_number(1));
    code_set(body->counters[loop], done);
    code_block after =
        code_block_make(nest->blocks[nest->loops[nest->loops[loop].parent].header].original);
    code_branch(code_compute(CODE_EQUAL, done, body->trips[loop]), PERCENT_LAST, after,
                body->headers[loop]);
    if (nest_is_innermost(nest, loop) && body->writer->layout->cluster != NEST_CLUSTER_TILE)
        code_mark_loop(body->headers[loop], body->writer->layout->is_vectorisable[loop]);
    code_continue_in(after);
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct access *const access = register_of(body, value, loop);
        for (unsigned part = 0; access && access->is_written && part < part_count(body, value);
             part++)
            store_part(body, last_store_of(body, access), part, code_get(body->held[value][part]));
    }
}

static void write_buffer(const struct body *body, int value, code_value buffer)
{
    const struct nest_value *const it = &body->nest->values[value];
    const struct layout *const layout = body->writer->layout;
    const unsigned size = lanes_in_part(body, value);
    /* The tail goes on with the iteration after the last jammed one. */
    const bool goes_on = body->lanes->has_tail &&
                         is_carried_by(body, value, body->lanes->induction->path->last_loop);
    for (unsigned part = 0; part < body->lane_count / size; part++) {
        const unsigned index = layout->wide - body->lane_count + part * size;
        code_value stored =
            goes_on ? code_get(body->held[value][part]) : part_for(body, value, value, part);
        code_store(
            writer_compute(body->writer, CODE_OFFSET, buffer, code_number(index * it->bytes)),
            stored, NULL);
    }
}

code_block body_write(struct writer *writer, unsigned lane_count, const code_value *trips,
                      const code_value *buffers)
{
    const struct nest *const nest = writer->lanes->induction->nest;
    const struct path *const path = writer->lanes->induction->path;
    struct body *const body = or_exit(calloc(1, sizeof *body));
    body->writer = writer;
    body->lanes = writer->lanes;
    body->nest = nest;
    body->lane_count = lane_count;
    body->trips = trips;
    unsigned start = 0;
    for (unsigned i = 0; i < path->length; i++) {
        const int block = path->blocks[i];
        const int loop = nest->blocks[block].loop;
        if (loop > 0 && block == nest->loops[loop].header) {
            write_straight_code(body, path->blocks + start, i - start);
            start = i;
            open_loop(body, loop);
        }
        if (loop > 0 && block == nest->loops[loop].latch) {
            write_straight_code(body, path->blocks + start, i + 1 - start);
            start = i + 1;
            close_loop(body, loop);
        }
    }
    for (int value = 0; value < (int)nest->value_count; value++)
        if (buffers[value])
            write_buffer(body, value, buffers[value]);
    code_block last_loop = body->headers[path->last_loop];
    free(body);
    return last_loop;
}
