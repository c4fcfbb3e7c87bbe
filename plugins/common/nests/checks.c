#include "plugins/common/nests/checks.h"

/* Strides and trips are checked to be below this, so that their products cannot overflow. */
static const int64_t largest_factor = ((int64_t)1 << 30) - 1;

static const struct polynomial no_bound = {.is_invalid = true};

static bool is_never_negative(const struct polynomial *polynomial)
{
    for (unsigned i = 0; i < polynomial->count; i++) {
        const struct monomial *const term = &polynomial->terms[i];
        if ((int64_t)term->coefficient < 0 || term->factors[1] ||
            (term->factors[0] && term->factors[0] != ATOM_EXTRA_LANES))
            return false;
    }
    return true;
}

static bool is_like(const struct check *one, const struct check *other)
{
    bool same = one->count == other->count && one->pairing == other->pairing &&
                one->scanned_loop == other->scanned_loop;
    for (unsigned i = 0; same && i < one->count; i++)
        same = polynomial_differs_by_constant(&one->any_of[i], &other->any_of[i]);
    return same;
}

/* Checks that differ only in their constants become one, with the lower of those. */
void checks_add(struct checks *checks, struct check check)
{
    const unsigned given = check.count;
    check.count = 0;
    for (unsigned i = 0; i < given; i++) {
        const struct polynomial *const it = &check.any_of[i];
        if (!it->is_invalid && is_never_negative(it))
            return;
        if (!it->is_invalid && !polynomial_is_constant(it))
            check.any_of[check.count++] = *it;
    }
    struct check *place = checks->all;
    while (place < checks->all + checks->count && !is_like(place, &check))
        place++;
    checks->is_hopeless |= check.count == 0 || place == checks->all + CHECKS_MOST;
    if (checks->is_hopeless)
        return;
    if (place == checks->all + checks->count)
        checks->all[checks->count++] = check;
    for (unsigned i = 0; i < check.count; i++)
        if (polynomial_constant_term(&check.any_of[i]) <
            polynomial_constant_term(&place->any_of[i]))
            place->any_of[i] = check.any_of[i];
}

static void require(struct checks *checks, struct polynomial not_negative)
{
    checks->is_hopeless |= !lanes_is_hoisted(checks->lanes, &not_negative);
    checks_add(checks, (struct check){.count = 1, .any_of = {not_negative}});
}

int checks_sign(struct checks *checks, struct polynomial stride)
{
    if (stride.count == 0)
        return 0;
    const int sign = (int64_t)stride.terms[stride.count - 1].coefficient > 0 ? HIGHEST : LOWEST;
    checks->is_hopeless |= induction_moves(&stride) || lanes_vary_in(checks->lanes, &stride);
    require(checks, polynomial_times(stride, sign));
    require(checks, polynomial_plus(polynomial_times(stride, -sign), largest_factor));
    return sign;
}

struct polynomial checks_lane_count(const struct checks *checks)
{
    const struct layout *const layout = checks->layout;
    return polynomial_plus(layout->wide > layout->narrow ? polynomial_atom(ATOM_EXTRA_LANES)
                                                         : (struct polynomial){0},
                           layout->narrow);
}

static struct polynomial over_first_lanes(struct checks *checks, struct polynomial polynomial,
                                          enum extreme extreme, struct polynomial lane_count)
{
    if (!lanes_is_linear(checks->lanes, &polynomial))
        return polynomial;
    const int sign = checks_sign(checks, polynomial_coefficient(&polynomial, ATOM_LANE));
    return polynomial_substitute(polynomial, ATOM_LANE,
                                 sign == extreme ? polynomial_plus(lane_count, -1)
                                                 : (struct polynomial){0});
}

struct polynomial checks_over_lanes(struct checks *checks, struct polynomial polynomial,
                                    enum extreme extreme)
{
    return over_first_lanes(checks, polynomial, extreme, checks_lane_count(checks));
}

/* NOLINTBEGIN(misc-no-recursion): each loop and each value is marked when it is first visited */

static void require_range(struct checks *checks, struct polynomial polynomial, int64_t least,
                          int64_t most)
{
    const struct polynomial lowest = checks_over_lanes(
        checks, checks_over_loops(checks, polynomial, LOWEST, PART_WHOLE), LOWEST);
    const struct polynomial highest = checks_over_lanes(
        checks, checks_over_loops(checks, polynomial, HIGHEST, PART_WHOLE), HIGHEST);
    require(checks, polynomial_plus(lowest, -least));
    require(checks, polynomial_plus(polynomial_times(highest, -1), most));
}

/* Makes sure that a value, as a signed or an unsigned number, is its polynomial. For 64 bits, that
 * leaves room to subtract two such values. */
static void require_exact(struct checks *checks, int value, int block, bool is_signed)
{
    struct induction *const induction = checks->lanes->induction;
    const unsigned bytes = induction->nest->values[value].bytes;
    checks_follow(checks, value);
    if (bytes < sizeof(int64_t) && is_signed && induction_is_exact(induction, value))
        return;
    const int64_t half = (int64_t)1 << (bytes < sizeof(int64_t) ? 8 * bytes - 1 : 60);
    require_range(checks, induction_at(induction, value, block), is_signed ? -half : 0,
                  is_signed ? half - 1 : 2 * half - 1);
}

static void follow_test(struct checks *checks, struct nest_test test, int block)
{
    const bool is_equality = test.relation == NEST_UNEQUAL || test.relation == NEST_EQUAL;
    const int sides[] = {test.left, test.right};
    for (int i = 0; i < 2; i++) {
        if (is_equality &&
            checks->lanes->induction->nest->values[sides[i]].bytes == sizeof(int64_t))
            checks_follow(checks, sides[i]);
        else
            require_exact(checks, sides[i], block, is_equality || test.is_signed);
    }
}

static void require_trips(struct checks *checks, int loop)
{
    struct induction *const induction = checks->lanes->induction;
    const struct trips *const trips = induction_trips(induction, loop);
    checks->is_hopeless |= trips->count.is_invalid;
    if (checks->has_trips[loop] || checks->is_hopeless)
        return;
    checks->has_trips[loop] = true;
    const struct nest_test test = nest_test_to_repeat(induction->nest, loop);
    require_range(checks, trips->count, 1, largest_factor);
    follow_test(checks, test, induction->nest->loops[loop].exiting);
    if (!trips->divisor)
        return;
    require(checks, trips->dividend);
    if (test.relation == NEST_UNEQUAL)
        require(checks, polynomial_subtract(
                            polynomial_times(polynomial_plus(trips->count, -1), trips->divisor),
                            trips->dividend));
}

struct polynomial checks_jammed_trips(struct checks *checks, int loop)
{
    require_trips(checks, loop);
    const struct polynomial count = induction_trips(checks->lanes->induction, loop)->count;
    /* The original loop cannot be entered for no iteration. */
    return polynomial_has(&count, ATOM_LANE)
               ? polynomial_plus(checks_over_lanes(checks, count, LOWEST), -1)
               : count;
}

struct polynomial checks_over_loops(struct checks *checks, struct polynomial polynomial,
                                    enum extreme extreme, enum part part)
{
    struct induction *const induction = checks->lanes->induction;
    for (int loop = (int)induction->nest->loop_count - 1; loop > 0; loop--) {
        const unsigned counter = ATOM_COUNTER + (unsigned)loop;
        if (!polynomial_has(&polynomial, counter))
            continue;
        require_trips(checks, loop);
        const bool is_split = checks->lanes->has_tail && loop == induction->path->last_loop;
        const struct polynomial first = is_split && part == PART_TAIL
                                            ? checks_jammed_trips(checks, loop)
                                            : (struct polynomial){0};
        const struct polynomial end = is_split && part == PART_JAMMED
                                          ? checks_jammed_trips(checks, loop)
                                          : induction_trips(induction, loop)->count;
        const int sign = checks_sign(checks, polynomial_coefficient(&polynomial, counter));
        polynomial = polynomial_substitute(polynomial, counter,
                                           sign == extreme ? polynomial_plus(end, -1) : first);
    }
    return checks->is_hopeless ? no_bound : polynomial;
}

void checks_follow(struct checks *checks, int value)
{
    struct induction *const induction = checks->lanes->induction;
    const struct nest *const nest = induction->nest;
    const struct nest_value *const it = &nest->values[value];
    if (checks->has_range[value] || it->meaning == NEST_CONSTANT ||
        induction_is_atom(induction, value))
        return;
    checks->has_range[value] = true;
    if (it->kind == NEST_PHI) {
        const int loop = nest_loop_of(nest, value);
        if (loop > 0 && induction->of[value].is_induction)
            require_trips(checks, loop);
        for (unsigned i = 0; i < it->input_count; i++) {
            const struct nest_input input = nest->inputs[it->first_input + i];
            if (path_allows(induction->path, input.block, it->block))
                checks_follow(checks, input.value);
        }
    } else if (it->meaning == NEST_SIGN_EXTENSION || it->meaning == NEST_ZERO_EXTENSION) {
        require_exact(checks, it->terms[0], it->block, it->meaning == NEST_SIGN_EXTENSION);
    } else {
        checks_follow(checks, it->terms[0]);
        if (it->meaning != NEST_LOW_BITS)
            checks_follow(checks, it->terms[1]);
    }
}

/* NOLINTEND(misc-no-recursion) */

static struct check test_holds(struct checks *checks, struct nest_test test, int block,
                               struct polynomial lane_count)
{
    struct induction *const induction = checks->lanes->induction;
    checks->is_hopeless |= test.relation == NEST_UNORDERED || test.relation == NEST_EQUAL;
    if (checks->is_hopeless)
        return (struct check){0};
    const struct polynomial distance = polynomial_subtract(
        induction_at(induction, test.right, block), induction_at(induction, test.left, block));
    checks->is_hopeless |= induction_moves(&distance) ||
                           !lanes_is_linear(checks->lanes, &distance) ||
                           induction_timing_of(induction, &distance) != TIMING_FIXED;
    const struct polynomial lowest = over_first_lanes(checks, distance, LOWEST, lane_count);
    const struct polynomial highest = over_first_lanes(checks, distance, HIGHEST, lane_count);
    return (struct check){
        .count = test.relation == NEST_UNEQUAL ? 2 : 1,
        .any_of = {polynomial_plus(lowest, test.relation == NEST_AT_MOST ? 0 : -1),
                   polynomial_plus(polynomial_times(highest, -1), -1)}};
}

struct check checks_outer_loop_lasts(struct checks *checks, struct polynomial lane_count)
{
    const struct nest *const nest = checks->lanes->induction->nest;
    return test_holds(checks, nest_test_to_repeat(nest, 0), nest->loops[0].exiting,
                      polynomial_plus(lane_count, -1));
}

/* How far a hoisted value can be trusted before the checks have shown that no store changes it. */
enum doubt { DOUBT_NONE, DOUBT_AFTER_FIRST_LANE, DOUBT_ALWAYS };

static enum doubt doubt_from_stores(struct lanes *lanes, const struct access *load)
{
    enum doubt doubt = DOUBT_NONE;
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++) {
        if (!lanes_may_conflict(lanes, load, it))
            continue;
        if (it->value < load->value || lanes_vary(lanes, load->value))
            return DOUBT_ALWAYS;
        doubt = DOUBT_AFTER_FIRST_LANE;
    }
    return doubt;
}

/* The hoisted loads run before those checks, so none may rely on a value that is in doubt. */
static bool may_hoist(struct lanes *lanes)
{
    const struct nest *const nest = lanes->induction->nest;
    enum doubt worst = DOUBT_NONE;
    bool any_varies = false;
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct nest_value *const it = &nest->values[value];
        if (!lanes->of[value].is_hoisted || it->block == NEST_NONE ||
            (it->kind != NEST_LOAD && !it->may_trap))
            continue;
        /* An earlier value that is always in doubt could be this one's address, or its guard. */
        if (worst == DOUBT_ALWAYS)
            return false;
        any_varies |= lanes_vary(lanes, value);
        const enum doubt own =
            it->kind == NEST_LOAD ? doubt_from_stores(lanes, lanes->of[value].access) : DOUBT_NONE;
        worst = own > worst ? own : worst;
    }
    return worst == DOUBT_NONE || !any_varies;
}

static void follow_values(struct checks *checks)
{
    struct lanes *const lanes = checks->lanes;
    const struct nest *const nest = lanes->induction->nest;
    for (int value = 0; value < (int)nest->value_count; value++) {
        if (lanes->induction->of[value].is_reloaded) {
            const int next = nest_next_value(nest, value);
            checks_follow(checks, next);
            require_range(
                checks,
                polynomial_subtract(induction_at(lanes->induction, next, nest->loops[0].latch),
                                    induction_of(lanes->induction, value)),
                0, 0);
        }
        const bool is_written = lanes->of[value].is_needed || lanes->of[value].is_hoisted;
        if (is_written && lanes->of[value].access)
            checks_follow(checks, nest_input(nest, value, 0));
        else if ((is_written || lanes->of[value].is_recomputed) &&
                 lanes_uses_polynomial(lanes, value))
            checks_follow(checks, value);
    }
}

void checks_find(struct lanes *lanes, const struct layout *layout, struct checks *checks)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct path *const path = lanes->induction->path;
    checks->lanes = lanes;
    checks->layout = layout;
    checks->is_hopeless = !may_hoist(lanes);
    checks_add(checks, checks_outer_loop_lasts(checks, checks_lane_count(checks)));
    if (checks->is_hopeless)
        return;
    follow_test(checks, nest_test_to_repeat(nest, 0), nest->loops[0].exiting);
    for (unsigned i = 0; i < path->length; i++) {
        const int block = path->blocks[i];
        if (path->guarded[block] == NEST_NONE || !lanes_vary(lanes, nest->blocks[block].condition))
            continue;
        const struct nest_test test = nest_test_for(nest, block, path->guarded[block]);
        checks_add(checks, test_holds(checks, test, block, checks_lane_count(checks)));
        if (!checks->is_hopeless)
            follow_test(checks, test, block);
    }
    for (int loop = 1; loop < (int)nest->loop_count; loop++)
        if (path->is_on_path[nest->loops[loop].header])
            require(checks, polynomial_plus(checks_jammed_trips(checks, loop), -1));
    follow_values(checks);
}
