#include "plugins/common/nests/nest.h"

int nest_add(struct nest *nest, const struct nest_value *value)
{
    if (nest->value_count == NEST_MOST_VALUES) {
        nest->is_unreadable = true;
        return 0;
    }
    nest->values[nest->value_count] = *value;
    return (int)nest->value_count++;
}

void nest_add_input(struct nest *nest, int value, int input, int block)
{
    nest->is_unreadable |= nest->input_count == NEST_MOST_INPUTS;
    if (nest->is_unreadable)
        return;
    if (nest->values[value].input_count++ == 0)
        nest->values[value].first_input = nest->input_count;
    nest->inputs[nest->input_count++] = (struct nest_input){input, block};
}

/* Equal values must be one atom of the polynomials, so that they cancel. */
static int find_or_add(struct nest *nest, const struct nest_value *wanted)
{
    for (unsigned i = 0; i < nest->value_count; i++) {
        const struct nest_value *const it = &nest->values[i];
        if (it->kind == NEST_DERIVED && !it->original && it->meaning == wanted->meaning &&
            it->bytes == wanted->bytes && it->constant == wanted->constant &&
            it->terms[0] == wanted->terms[0] && it->terms[1] == wanted->terms[1])
            return (int)i;
    }
    const int added = nest_add(nest, wanted);
    for (int i = 0; i < 2 && wanted->terms[i] != NEST_NONE; i++) {
        nest_add_input(nest, added, wanted->terms[i], NEST_NONE);
        const int block = nest->values[wanted->terms[i]].block;
        if (block > nest->values[added].block)
            nest->values[added].block = block;
    }
    return added;
}

static struct nest_value derived(enum nest_meaning meaning, int first, int second, unsigned bytes)
{
    return (struct nest_value){.kind = NEST_DERIVED,
                               .block = NEST_NONE,
                               .type = code_integer_type(bytes),
                               .bytes = bytes,
                               .meaning = meaning,
                               .terms = {first, second},
                               .effort = NEST_FREE};
}

int nest_constant(struct nest *nest, int64_t constant)
{
    struct nest_value value = derived(NEST_CONSTANT, NEST_NONE, NEST_NONE, sizeof constant);
    value.constant = constant;
    return find_or_add(nest, &value);
}

int nest_derive(struct nest *nest, enum nest_meaning meaning, int first, int second)
{
    struct nest_value value = derived(meaning, first, second, sizeof(int64_t));
    if (meaning == NEST_SUM && nest->values[first].type_class == NEST_POINTER) {
        value.type = code_pointer_type();
        value.type_class = NEST_POINTER;
    }
    return find_or_add(nest, &value);
}

int nest_truncate(struct nest *nest, int value, unsigned bytes)
{
    const struct nest_value low = derived(NEST_LOW_BITS, value, NEST_NONE, bytes);
    return find_or_add(nest, &low);
}

int nest_input(const struct nest *nest, int value, unsigned which)
{
    return nest->inputs[nest->values[value].first_input + which].value;
}

int nest_loop_of(const struct nest *nest, int value)
{
    const int block = nest->values[value].block;
    return block == NEST_NONE ? NEST_NONE : nest->blocks[block].loop;
}

bool nest_encloses(const struct nest *nest, int loop, int inner)
{
    while (inner > loop)
        inner = nest->loops[inner].parent;
    return inner == loop;
}

bool nest_is_innermost(const struct nest *nest, int loop)
{
    for (unsigned i = 1; i < nest->loop_count; i++)
        if (nest->loops[i].parent == loop)
            return false;
    return true;
}

bool nest_is_header_phi(const struct nest *nest, int value)
{
    return nest->values[value].kind == NEST_PHI &&
           nest->loops[nest_loop_of(nest, value)].header == nest->values[value].block;
}

static bool first_input_is_next(const struct nest *nest, int phi)
{
    return nest->inputs[nest->values[phi].first_input].block ==
           nest->loops[nest_loop_of(nest, phi)].latch;
}

int nest_first_value(const struct nest *nest, int phi)
{
    return nest_input(nest, phi, first_input_is_next(nest, phi));
}

int nest_next_value(const struct nest *nest, int phi)
{
    return nest_input(nest, phi, !first_input_is_next(nest, phi));
}

struct nest_test nest_test_for(const struct nest *nest, int block, int successor)
{
    static const enum nest_relation opposites[] = {[NEST_LESS] = NEST_AT_MOST,
                                                   [NEST_AT_MOST] = NEST_LESS,
                                                   [NEST_EQUAL] = NEST_UNEQUAL,
                                                   [NEST_UNEQUAL] = NEST_EQUAL};
    const struct nest_value *const it = &nest->values[nest->blocks[block].condition];
    if (it->kind != NEST_COMPARISON)
        return (struct nest_test){.relation = NEST_UNORDERED};
    if (nest->blocks[block].successors[0] == successor)
        return (struct nest_test){it->relation, it->is_signed, it->terms[0], it->terms[1]};
    return (struct nest_test){opposites[it->relation], it->is_signed, it->terms[1], it->terms[0]};
}

static bool leaves_if_true(const struct nest *nest, int loop)
{
    const int target = nest->blocks[nest->loops[loop].exiting].successors[0];
    return target == NEST_NONE || !nest_encloses(nest, loop, nest->blocks[target].loop);
}

struct nest_test nest_test_to_repeat(const struct nest *nest, int loop)
{
    const int exiting = nest->loops[loop].exiting;
    return nest_test_for(nest, exiting,
                         nest->blocks[exiting].successors[leaves_if_true(nest, loop)]);
}

int nest_exit_of(const struct nest *nest, int loop)
{
    return nest->blocks[nest->loops[loop].exiting].successors[!leaves_if_true(nest, loop)];
}
