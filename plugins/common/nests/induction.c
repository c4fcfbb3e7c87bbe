#include "plugins/common/nests/induction.h"

/* NOLINTBEGIN(misc-no-recursion): these follow values to their inputs, and stop at loops' phis */

static const struct polynomial invalid = {.is_invalid = true};

static struct polynomial own_atom(int value)
{
    return polynomial_atom(ATOM_VALUE + (unsigned)value);
}

bool induction_moves(const struct polynomial *polynomial)
{
    for (unsigned at = 0, atom; (atom = polynomial_next_atom(polynomial, &at));)
        if (atom > ATOM_LANE && atom < ATOM_QUOTIENT)
            return true;
    return false;
}

static enum timing later(enum timing one, enum timing other)
{
    return one > other ? one : other;
}

static enum timing timing_of_phi(struct induction *induction, int phi)
{
    const struct nest *const nest = induction->nest;
    if (nest_is_header_phi(nest, phi))
        return nest_loop_of(nest, phi) == 0 && induction->of[phi].is_induction ? TIMING_EARLY
                                                                               : TIMING_LATE;
    const int only = path_only_input(nest, induction->path, phi);
    if (only != NEST_NONE)
        return induction_timing(induction, only);
    struct choice choice;
    if (!path_choice_of(nest, induction->path, phi, &choice))
        return TIMING_LATE;
    return later(induction_timing(induction, choice.condition),
                 later(induction_timing(induction, choice.if_true),
                       induction_timing(induction, choice.if_false)));
}

static enum timing find_timing(struct induction *induction, int value)
{
    const struct nest_value *const it = &induction->nest->values[value];
    if (it->block == NEST_NONE)
        return TIMING_FIXED;
    if (it->kind == NEST_PHI)
        return timing_of_phi(induction, value);
    if (it->kind == NEST_STORE || it->kind >= NEST_OTHER ||
        ((it->kind == NEST_LOAD || it->may_trap) && !induction->path->always_runs[it->block]))
        return TIMING_LATE;
    enum timing timing = TIMING_FIXED;
    for (unsigned i = 0; i < it->input_count; i++)
        timing = later(timing, induction_timing(induction, nest_input(induction->nest, value, i)));
    return timing;
}

enum timing induction_timing(struct induction *induction, int value)
{
    if (!induction->of[value].has_timing) {
        induction->of[value].timing = find_timing(induction, value);
        induction->of[value].has_timing = true;
    }
    return induction->of[value].timing;
}

static enum timing timing_of_atom(struct induction *induction, unsigned atom)
{
    if (atom >= ATOM_QUOTIENT && atom < ATOM_EXTRA_LANES) {
        const struct polynomial *const dividend =
            &induction_trips(induction, (int)atom - ATOM_QUOTIENT)->dividend;
        return polynomial_has(dividend, ATOM_LANE) || induction_moves(dividend)
                   ? TIMING_LATE
                   : induction_timing_of(induction, dividend);
    }
    if (atom < ATOM_VALUE)
        return TIMING_FIXED;
    const int value = (int)atom - ATOM_VALUE;
    return induction->of[value].is_induction && induction->has_timings
               ? TIMING_FIXED
               : induction_timing(induction, value);
}

enum timing induction_timing_of(struct induction *induction, const struct polynomial *polynomial)
{
    enum timing timing = polynomial->is_invalid ? TIMING_LATE : TIMING_FIXED;
    for (unsigned at = 0, atom; (atom = polynomial_next_atom(polynomial, &at));)
        timing = later(timing, timing_of_atom(induction, atom % ATOM_IN_OTHER_LANE));
    return timing;
}

bool induction_is_atom(struct induction *induction, int value)
{
    const struct polynomial polynomial = induction_of(induction, value);
    const struct polynomial atom = own_atom(value);
    return polynomial_equal(&polynomial, &atom);
}

/* `assumed` is the innermost induction variable whose own step is being looked at. */
static bool is_exact(struct induction *induction, int value, int assumed, unsigned depth)
{
    enum { DEEPEST = 12 };
    const struct nest *const nest = induction->nest;
    const struct nest_value *const it = &nest->values[value];
    if (value == assumed || it->meaning == NEST_CONSTANT || induction_is_atom(induction, value))
        return true;
    if (depth++ == DEEPEST)
        return false;
    if (induction->of[value].is_induction)
        return (nest_loop_of(nest, value) == 0 ||
                is_exact(induction, nest_first_value(nest, value), assumed, depth)) &&
               is_exact(induction, nest_next_value(nest, value), value, depth);
    const int only = path_only_input(nest, induction->path, value);
    if (only != NEST_NONE)
        return is_exact(induction, only, assumed, depth);
    if (it->meaning == NEST_SIGN_EXTENSION || it->meaning == NEST_ZERO_EXTENSION)
        return true;
    return it->cannot_overflow && it->meaning >= NEST_SUM && it->meaning <= NEST_PRODUCT &&
           is_exact(induction, it->terms[0], assumed, depth) &&
           is_exact(induction, it->terms[1], assumed, depth);
}

bool induction_is_exact(struct induction *induction, int value)
{
    return is_exact(induction, value, NEST_NONE, 0);
}

/* Until the induction variables are known, any value that is not fixed may turn out to be one. */
static struct polynomial extension_of(struct induction *induction, int value)
{
    const struct nest_value *const it = &induction->nest->values[value];
    const struct polynomial narrow = induction_at(induction, it->terms[0], it->block);
    if (narrow.is_invalid)
        return own_atom(value);
    if (it->meaning == NEST_SIGN_EXTENSION && induction_is_exact(induction, it->terms[0]))
        return narrow;
    const enum timing timing = induction_timing_of(induction, &narrow);
    const bool counts = polynomial_has(&narrow, ATOM_LANE) || induction_moves(&narrow);
    const bool is_followed =
        induction->has_timings ? counts && timing != TIMING_LATE : counts || timing != TIMING_FIXED;
    return is_followed ? narrow : own_atom(value);
}

/* Whether a value's polynomial presumes nothing. */
static bool is_plain(struct induction *induction, int value)
{
    const struct nest_value *const it = &induction->nest->values[value];
    return it->block == NEST_NONE ? induction_is_atom(induction, value)
                                  : it->kind == NEST_PHI && it->block == 0;
}

/* After a test of i == j, a compiler may write i + 1 for j + 1. Returns i - j if an input of a phi
 * comes straight from such a test, and otherwise 0. */
static struct polynomial zero_for(struct induction *induction, int phi, struct nest_input input)
{
    const struct nest *const nest = induction->nest;
    struct polynomial zero = {0};
    unsigned ways_in = 0;
    for (int block = 0; block < (int)nest->block_count; block++) {
        const struct nest_block *const it = &nest->blocks[block];
        ways_in +=
            (unsigned)(it->successors[0] == input.block) + (it->successors[1] == input.block);
        if (it->condition == NEST_NONE ||
            (it->successors[0] != input.block && it->successors[1] != input.block))
            continue;
        const struct nest_test test = nest_test_for(nest, block, input.block);
        if (test.relation == NEST_EQUAL &&
            nest->values[test.left].bytes == nest->values[phi].bytes &&
            is_plain(induction, test.left) && is_plain(induction, test.right))
            zero = polynomial_subtract(induction_of(induction, test.left),
                                       induction_of(induction, test.right));
    }
    return ways_in == 1 && input.block != 0 ? zero : (struct polynomial){0};
}

static bool is_input_equal_to(struct induction *induction, int phi, struct nest_input input,
                              const struct polynomial *wanted)
{
    const struct polynomial excess = polynomial_subtract(
        induction_at(induction, input.value, induction->nest->values[phi].block), *wanted);
    if (excess.is_invalid || excess.count == 0)
        return !excess.is_invalid;
    const struct polynomial zero = zero_for(induction, phi, input);
    const struct polynomial negated = polynomial_times(zero, -1);
    return polynomial_equal(&excess, &zero) || polynomial_equal(&excess, &negated);
}

/* What all the inputs that can arrive are, or else the phi's own atom. */
static struct polynomial common_input(struct induction *induction, int phi)
{
    const struct nest_value *const it = &induction->nest->values[phi];
    const struct nest_input *const inputs = induction->nest->inputs + it->first_input;
    struct polynomial result = invalid;
    for (unsigned i = 0; i < it->input_count; i++) {
        if (!path_allows(induction->path, inputs[i].block, it->block))
            continue;
        const struct polynomial common = induction_at(induction, inputs[i].value, it->block);
        bool all = true;
        for (unsigned j = 0; all && j < it->input_count; j++)
            all = !path_allows(induction->path, inputs[j].block, it->block) ||
                  is_input_equal_to(induction, phi, inputs[j], &common);
        if (all)
            return common;
        result = own_atom(phi);
    }
    return result;
}

static struct polynomial polynomial_of_phi(struct induction *induction, int phi)
{
    const struct nest *const nest = induction->nest;
    const struct nest_value *const it = &nest->values[phi];
    const int loop = nest_loop_of(nest, phi);
    if (induction->of[phi].is_induction)
        return polynomial_add(loop == 0
                                  ? own_atom(phi)
                                  : induction_at(induction, nest_first_value(nest, phi), it->block),
                              polynomial_multiply(induction->of[phi].step,
                                                  polynomial_atom(ATOM_COUNTER + (unsigned)loop)));
    return nest_is_header_phi(nest, phi) ? own_atom(phi) : common_input(induction, phi);
}

static struct polynomial find_polynomial(struct induction *induction, int value)
{
    const struct nest_value *const it = &induction->nest->values[value];
    if (it->kind == NEST_PHI)
        return it->type_class <= NEST_POINTER ? polynomial_of_phi(induction, value) : invalid;
    switch (it->meaning) {
    case NEST_OPAQUE:
        return own_atom(value);
    case NEST_CONSTANT:
        return polynomial_constant(it->constant);
    case NEST_SIGN_EXTENSION:
    case NEST_ZERO_EXTENSION:
        return extension_of(induction, value);
    default:
        break;
    }
    const struct polynomial first = induction_at(induction, it->terms[0], it->block);
    if (it->meaning == NEST_LOW_BITS)
        return polynomial_wrap(first, it->bytes);
    const struct polynomial second = induction_at(induction, it->terms[1], it->block);
    const struct polynomial result = it->meaning == NEST_PRODUCT
                                         ? polynomial_multiply(first, second)
                                     : it->meaning == NEST_SUM ? polynomial_add(first, second)
                                                               : polynomial_subtract(first, second);
    return result.is_invalid && it->kind != NEST_DERIVED ? own_atom(value) : result;
}

struct polynomial induction_of(struct induction *induction, int value)
{
    if (!induction->of[value].is_known) {
        induction->of[value].polynomial = find_polynomial(induction, value);
        induction->of[value].is_known = true;
    }
    return induction->of[value].polynomial;
}

struct polynomial induction_at(struct induction *induction, int value, int block)
{
    const struct nest *const nest = induction->nest;
    struct polynomial seen = induction_of(induction, value);
    for (int loop = (int)nest->loop_count - 1; loop > 0; loop--) {
        const unsigned counter = ATOM_COUNTER + (unsigned)loop;
        if (polynomial_has(&seen, counter) && !nest_encloses(nest, loop, nest->blocks[block].loop))
            seen = polynomial_substitute(
                seen, counter, polynomial_plus(induction_trips(induction, loop)->count, -1));
    }
    return seen;
}

/* Rounds down, unless `is_whole` says that there must be no remainder. */
static struct polynomial divide(struct polynomial dividend, int64_t divisor, bool is_whole)
{
    const int64_t remainder = (polynomial_constant_term(&dividend) % divisor + divisor) % divisor;
    dividend = polynomial_plus(dividend, is_whole ? 0 : -remainder);
    for (unsigned i = 0; i < dividend.count; i++) {
        const int64_t coefficient = (int64_t)dividend.terms[i].coefficient;
        dividend.is_invalid |= coefficient % divisor != 0;
        dividend.terms[i].coefficient = (uint64_t)(coefficient / divisor);
    }
    return dividend;
}

static struct trips find_trips(struct induction *induction, int loop)
{
    enum { LARGEST_STEP = 1 << 16 };
    struct trips trips = {.count = invalid};
    const struct nest_test test = nest_test_to_repeat(induction->nest, loop);
    if (test.relation == NEST_UNORDERED || test.relation == NEST_EQUAL)
        return trips;
    const int block = induction->nest->loops[loop].exiting;
    const unsigned counter = ATOM_COUNTER + (unsigned)loop;
    struct polynomial distance = polynomial_subtract(induction_at(induction, test.right, block),
                                                     induction_at(induction, test.left, block));
    const struct polynomial change = polynomial_coefficient(&distance, counter);
    int64_t step = polynomial_constant_term(&change);
    if (!polynomial_is_constant(&change) || step == 0 || step < -LARGEST_STEP ||
        step > (test.relation == NEST_UNEQUAL ? LARGEST_STEP : 0))
        return trips;
    distance = polynomial_times(polynomial_substitute(distance, counter, polynomial_constant(0)),
                                step < 0 ? 1 : -1);
    step = step < 0 ? -step : step;
    if (test.relation != NEST_UNEQUAL)
        distance = polynomial_plus(distance, step - (test.relation == NEST_LESS));
    struct polynomial repeats = divide(distance, step, test.relation == NEST_UNEQUAL);
    if (repeats.is_invalid && !distance.is_invalid) {
        trips.dividend = distance;
        trips.divisor = step;
        repeats = polynomial_atom(ATOM_QUOTIENT + (unsigned)loop);
    }
    trips.count = polynomial_plus(repeats, 1);
    return trips;
}

const struct trips *induction_trips(struct induction *induction, int loop)
{
    if (!induction->has_trips[loop]) {
        induction->trips[loop] = find_trips(induction, loop);
        induction->has_trips[loop] = true;
    }
    return &induction->trips[loop];
}

/* NOLINTEND(misc-no-recursion) */

struct polynomial induction_at_entry(struct induction *induction, struct polynomial count)
{
    const struct nest *const nest = induction->nest;
    for (int phi = 0; phi < (int)nest->value_count; phi++)
        if (nest->values[phi].block == 0 && induction->of[phi].is_induction)
            count = polynomial_substitute(count, ATOM_VALUE + (unsigned)phi,
                                          induction_of(induction, nest_first_value(nest, phi)));
    return count;
}

unsigned induction_outer_trips(struct induction *induction)
{
    const struct polynomial count =
        induction_at_entry(induction, induction_trips(induction, 0)->count);
    const int64_t trips = polynomial_constant_term(&count);
    return polynomial_is_constant(&count) && trips > 0 && trips <= INT32_MAX ? (unsigned)trips : 0;
}

static void forget(struct induction *induction)
{
    for (unsigned i = 0; i < induction->nest->value_count; i++)
        induction->of[i].is_known = induction->of[i].has_timing = false;
    for (unsigned i = 0; i < induction->nest->loop_count; i++)
        induction->has_trips[i] = false;
}

/* While a phi is an atom, the difference to its next value is its step. */
static void find_steps(struct induction *induction, int loop)
{
    const struct nest *const nest = induction->nest;
    bool found[NEST_MOST_VALUES] = {false};
    for (int phi = 0; phi < (int)nest->value_count; phi++) {
        if (nest_loop_of(nest, phi) != loop || !nest_is_header_phi(nest, phi) ||
            nest->values[phi].type_class > NEST_POINTER)
            continue;
        const struct polynomial next =
            induction_at(induction, nest_next_value(nest, phi), nest->loops[loop].latch);
        induction->of[phi].is_reloaded = loop == 0 &&
                                         induction_timing_of(induction, &next) == TIMING_FIXED &&
                                         !polynomial_is_constant(&next);
        if (!induction->of[phi].is_reloaded)
            induction->of[phi].step = polynomial_subtract(next, own_atom(phi));
        found[phi] = induction_timing_of(induction, &induction->of[phi].step) == TIMING_FIXED;
    }
    for (unsigned phi = 0; phi < nest->value_count; phi++)
        induction->of[phi].is_induction |= found[phi];
    forget(induction);
}

void induction_find(const struct nest *nest, const struct path *path, struct induction *induction)
{
    induction->nest = nest;
    induction->path = path;
    for (int loop = (int)nest->loop_count - 1; loop >= 0; loop--)
        find_steps(induction, loop);
    induction->has_timings = true;
}
