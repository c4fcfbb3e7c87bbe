#include "plugins/common/nests/values.h"

#include "plugins/common/fatal.h"

#include <string.h>

/* Remembered like an operator: the sign extension of its left operand. */
enum { WIDEN = -1 };

struct writer *writer_copy(const struct writer *writer)
{
    return memcpy(or_exit(malloc(sizeof *writer)), writer, sizeof *writer);
}

/* LLVM removes no common subexpressions after this point. */
static code_value remember(struct writer *writer, int operation, code_value left, code_value right)
{
    for (unsigned i = writer->remembered_count; i-- > 0;)
        if (writer->remembered[i].operation == operation && writer->remembered[i].left == left &&
            writer->remembered[i].right == right)
            return writer->remembered[i].result;
    code_value result = operation == WIDEN
                            ? code_widen(left, true)
                            : code_compute((enum code_operator)operation, left, right);
    if (writer->remembered_count < WRITER_MOST_REMEMBERED) {
        const unsigned last = writer->remembered_count++;
        writer->remembered[last].operation = operation;
        writer->remembered[last].left = left;
        writer->remembered[last].right = right;
        writer->remembered[last].result = result;
    }
    return result;
}

code_value writer_compute(struct writer *writer, enum code_operator operation, code_value left,
                          code_value right)
{
    if ((operation == CODE_ADD || operation == CODE_OFFSET || operation == CODE_OR) &&
        right == code_number(0))
        return left;
    if ((operation == CODE_ADD || operation == CODE_OR) && left == code_number(0))
        return right;
    if (operation == CODE_MULTIPLY && (left == code_number(1) || right == code_number(1)))
        return left == code_number(1) ? right : left;
    return remember(writer, (int)operation, left, right);
}

/* NOLINTBEGIN(misc-no-recursion): these follow a value to its inputs, and stop at loops' phis */

static code_value value_of_atom(struct writer *writer, unsigned atom, unsigned lane)
{
    const int value = (int)atom - ATOM_VALUE;
    const struct induction *const induction = writer->lanes->induction;
    return induction->of[value].is_induction ? induction->nest->values[value].original
                                             : writer_scalar(writer, value, lane);
}

static code_value number_of_atom(struct writer *writer, unsigned atom, unsigned lane)
{
    if (atom >= ATOM_IN_OTHER_LANE)
        return number_of_atom(writer, atom - ATOM_IN_OTHER_LANE, writer->other_lane);
    if (atom >= ATOM_VALUE)
        return remember(writer, WIDEN, value_of_atom(writer, atom, lane), NULL);
    if (atom == ATOM_EXTRA_LANES)
        return writer->extra_lanes;
    const int loop = (int)atom - (atom < ATOM_QUOTIENT ? ATOM_COUNTER : ATOM_QUOTIENT);
    const struct trips *const trips = induction_trips(writer->lanes->induction, loop);
    if (atom >= ATOM_QUOTIENT)
        return writer_compute(writer, CODE_DIVIDE, writer_number(writer, &trips->dividend, lane),
                              code_number(trips->divisor));
    const struct polynomial last = polynomial_plus(trips->count, -1);
    return writer->counters[loop] ? writer->counters[loop] : writer_number(writer, &last, lane);
}

static bool moves(const struct writer *writer, unsigned atom)
{
    const struct polynomial alone = polynomial_atom(atom);
    return induction_moves(&alone) ||
           induction_timing_of(writer->lanes->induction, &alone) == TIMING_LATE;
}

static bool term_moves(const struct writer *writer, const struct monomial *term)
{
    bool any = false;
    for (unsigned i = 0; i < POLYNOMIAL_MOST_FACTORS && term->factors[i]; i++)
        any |= moves(writer, term->factors[i]);
    return any;
}

/* Multiplies `product` by those of a term's factors that move, or by those that do not. */
static code_value multiply_by_factors(struct writer *writer, code_value product,
                                      const struct monomial *term, bool moving, unsigned lane)
{
    for (unsigned i = 0; i < POLYNOMIAL_MOST_FACTORS && term->factors[i]; i++)
        if (moves(writer, term->factors[i]) == moving)
            product = writer_compute(writer, CODE_MULTIPLY, product,
                                     number_of_atom(writer, term->factors[i], lane));
    return product;
}

static code_value fixed_part_of(struct writer *writer, const struct monomial *term, unsigned lane)
{
    return writer_compute(writer, CODE_MULTIPLY,
                          multiply_by_factors(writer, code_number(1), term, false, lane),
                          code_number((int64_t)term->coefficient));
}

/* The sum of the terms that move, or of those that do not, without the constant. */
static code_value sum_of_terms(struct writer *writer, const struct polynomial *polynomial,
                               bool moving, unsigned lane)
{
    code_value sum = code_number(0);
    for (const struct monomial *it = polynomial->terms + polynomial->count;
         it-- > polynomial->terms;)
        if (it->factors[0] && term_moves(writer, it) == moving)
            sum = writer_compute(
                writer, CODE_ADD, sum,
                multiply_by_factors(writer, fixed_part_of(writer, it, lane), it, true, lane));
    return sum;
}

static struct polynomial in_lane(const struct writer *writer, const struct polynomial *polynomial,
                                 unsigned lane)
{
    return polynomial_substitute(
        polynomial_substitute(*polynomial, ATOM_LANE, polynomial_constant(lane)),
        ATOM_LANE + ATOM_IN_OTHER_LANE, polynomial_constant(writer->other_lane));
}

code_value writer_number(struct writer *writer, const struct polynomial *polynomial, unsigned lane)
{
    const struct polynomial own = in_lane(writer, polynomial, lane);
    code_value fixed = sum_of_terms(writer, &own, false, lane);
    code_value moving = sum_of_terms(writer, &own, true, lane);
    return writer_compute(writer, CODE_ADD, writer_compute(writer, CODE_ADD, fixed, moving),
                          code_number(polynomial_constant_term(&own)));
}

/* The atom of the one pointer that an address starts from, or 0. */
static unsigned base_of(const struct writer *writer, const struct polynomial *address)
{
    const struct nest_value *const values = writer->lanes->induction->nest->values;
    unsigned base = 0;
    for (const struct monomial *it = address->terms; it < address->terms + address->count; it++) {
        if (it->factors[0] < ATOM_VALUE ||
            values[it->factors[0] - ATOM_VALUE].type_class != NEST_POINTER)
            continue;
        if (base || it->factors[1] || it->coefficient != 1)
            return 0;
        base = it->factors[0];
    }
    return base;
}

static code_value address_of(struct writer *writer, const struct polynomial *address, unsigned lane,
                             bool only_prepares)
{
    struct polynomial offset = in_lane(writer, address, lane);
    const unsigned base = base_of(writer, &offset);
    if (base)
        offset = polynomial_subtract(offset, polynomial_atom(base));
    code_value fixed = sum_of_terms(writer, &offset, false, lane);
    for (unsigned i = 0; i < offset.count; i++)
        fixed_part_of(writer, &offset.terms[i], lane);
    if (only_prepares && (!base || moves(writer, base)))
        return NULL;
    code_value pointer =
        base ? writer_compute(writer, CODE_OFFSET, value_of_atom(writer, base, lane), fixed)
             : code_convert(fixed, code_pointer_type());
    if (only_prepares)
        return NULL;
    pointer =
        writer_compute(writer, CODE_OFFSET, pointer, sum_of_terms(writer, &offset, true, lane));
    return writer_compute(writer, CODE_OFFSET, pointer,
                          code_number(polynomial_constant_term(&offset)));
}

code_value writer_address(struct writer *writer, const struct polynomial *address, unsigned lane)
{
    return address_of(writer, address, lane, false);
}

void writer_prepare_address(struct writer *writer, const struct polynomial *address, unsigned lane)
{
    address_of(writer, address, lane, true);
}

static code_value write_derived(struct writer *writer, const struct nest_value *it, unsigned lane)
{
    if (it->meaning == NEST_CONSTANT)
        return code_number(it->constant);
    code_value first = writer_scalar(writer, it->terms[0], lane);
    if (it->meaning >= NEST_LOW_BITS)
        return code_widen(first, it->meaning != NEST_ZERO_EXTENSION);
    code_value second = remember(writer, WIDEN, writer_scalar(writer, it->terms[1], lane), NULL);
    if (it->type_class == NEST_POINTER)
        return writer_compute(writer, CODE_OFFSET, first, second);
    if (it->meaning == NEST_DIFFERENCE)
        second = writer_compute(writer, CODE_MULTIPLY, second, code_number(-1));
    return writer_compute(writer, it->meaning == NEST_PRODUCT ? CODE_MULTIPLY : CODE_ADD,
                          remember(writer, WIDEN, first, NULL), second);
}

static code_value write_input(struct writer *writer, int value, unsigned index, bool as_vector)
{
    return as_vector ? writer_vector(writer, value, index) : writer_scalar(writer, value, index);
}

/* `index` is that of the lane, or of the vector. */
static code_value write_operation(struct writer *writer, int value, unsigned index, bool as_vector)
{
    enum { MOST_OPERANDS = 3 };
    const struct induction *const induction = writer->lanes->induction;
    const struct nest *const nest = induction->nest;
    const int only = path_only_input(nest, induction->path, value);
    if (only != NEST_NONE)
        return write_input(writer, only, index, as_vector);
    struct choice choice;
    if (path_choice_of(nest, induction->path, value, &choice)) {
        code_value condition = as_vector ? write_operation(writer, choice.condition, index, true)
                                         : writer_scalar(writer, choice.condition, index);
        code_value if_true = write_input(writer, choice.if_true, index, as_vector);
        return code_select(condition, if_true,
                           write_input(writer, choice.if_false, index, as_vector));
    }
    const struct nest_value *const it = &nest->values[value];
    code_value operands[MOST_OPERANDS] = {NULL};
    for (unsigned i = 0; i < it->input_count && i < MOST_OPERANDS; i++)
        operands[i] = write_input(writer, nest_input(nest, value, i), index, as_vector);
    return it->kind == NEST_COMPARISON
               ? code_repeat_comparison(it->statement, operands[0], operands[1])
               : code_repeat(it->statement, operands, as_vector ? writer->layout->group : 1);
}

static code_value write_scalar(struct writer *writer, int value, unsigned lane)
{
    struct lanes *const lanes = writer->lanes;
    const struct nest *const nest = lanes->induction->nest;
    const struct nest_value *const it = &nest->values[value];
    const bool is_outer_phi = it->kind == NEST_PHI && it->block == 0;
    if (it->kind == NEST_OUTSIDE || (is_outer_phi && lane == 0))
        return it->original;
    if (lanes_uses_polynomial(lanes, value)) {
        const struct polynomial polynomial = induction_of(lanes->induction, value);
        return code_convert(it->type_class == NEST_POINTER
                                ? writer_address(writer, &polynomial, lane)
                                : writer_number(writer, &polynomial, lane),
                            it->type);
    }
    if (it->kind == NEST_DERIVED)
        return code_convert(write_derived(writer, it, lane), it->type);
    if (layout_is_vector(lanes, writer->layout, value))
        return code_element(writer_vector(writer, value, lane / writer->layout->group),
                            lane % writer->layout->group);
    if (it->kind != NEST_LOAD)
        return write_operation(writer, value, lane, false);
    code_value address = lanes->of[value].is_hoisted
                             ? writer_scalar(writer, nest_input(nest, value, 0), lane)
                             : writer_address(writer, &lanes->of[value].access->address, lane);
    return code_load(address, it->type, 1, it->statement);
}

code_value writer_scalar(struct writer *writer, int value, unsigned lane)
{
    lane = lanes_vary(writer->lanes, value) ? lane : 0;
    if (!writer->scalars[value][lane]) {
        code_value written = write_scalar(writer, value, lane);
        writer->scalars[value][lane] = written;
    }
    return writer->scalars[value][lane];
}

code_value writer_vector(struct writer *writer, int value, unsigned group)
{
    const unsigned size = writer->layout->group;
    group = lanes_vary(writer->lanes, value) ? group : 0;
    if (writer->vectors[value][group])
        return writer->vectors[value][group];
    code_value written;
    if (layout_is_vector(writer->lanes, writer->layout, value)) {
        written = write_operation(writer, value, group, true);
    } else {
        code_value elements[LAYOUT_MOST_LANES];
        for (unsigned i = 0; i < size; i++)
            elements[i] = writer_scalar(writer, value, group * size + i);
        written = code_vector(elements, size);
    }
    return writer->vectors[value][group] = written;
}

/* NOLINTEND(misc-no-recursion) */
