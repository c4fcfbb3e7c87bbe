/* The original order is by lane. The jammed order is by stage, then by iteration, and then by lane
 * for scalars or by statement for vectors. So an access of a later lane overtakes one of an earlier
 * lane if it comes first in that order. An access whose value is kept in a register overtakes all
 * the others of its stage, and a hoisted load all that there are. */
#include "plugins/common/nests/overlap.h"

/* How the second access's iteration lies to the first one's. */
enum iterations { ITERATIONS_ANY, ITERATIONS_EARLIER, ITERATIONS_SAME, ITERATIONS_LATER };

struct pair {
    struct checks *checks;
    const struct access *first, *second;
    bool is_one_array; /* their addresses start from the same pointer */
    bool has_same_lane_stride;
    /* The stride that they have in common, if each moves in one loop only; or else 0. */
    struct polynomial stride;
    int first_loop, second_loop;
};

static const struct nest_value *value_of(const struct checks *checks, const struct access *access)
{
    return &checks->lanes->induction->nest->values[access->value];
}

static unsigned stage_of(const struct checks *checks, const struct access *access)
{
    if (checks->lanes->of[access->value].is_hoisted)
        return 0;
    return access->role == ROLE_REST
               ? NEST_MOST_BLOCKS
               : checks->lanes->induction->path->stage[value_of(checks, access)->block];
}

static bool has_pointer(const struct checks *checks, const struct polynomial *polynomial)
{
    for (unsigned at = 0, atom; (atom = polynomial_next_atom(polynomial, &at));)
        if (atom >= ATOM_VALUE &&
            checks->lanes->induction->nest->values[atom - ATOM_VALUE].type_class == NEST_POINTER)
            return true;
    return false;
}

/* The one loop in which an address moves, or 0. */
static int only_loop_of(const struct access *access)
{
    int only = 0;
    for (int loop = 1; loop < NEST_MOST_LOOPS; loop++) {
        if (!polynomial_has(&access->address, ATOM_COUNTER + (unsigned)loop))
            continue;
        if (only)
            return 0;
        only = loop;
    }
    return only;
}

static bool is_late(const struct checks *checks, const struct access *access)
{
    return induction_timing_of(checks->lanes->induction, &access->address) == TIMING_LATE;
}

static struct pair pair_of(struct checks *checks, const struct access *first,
                           const struct access *second)
{
    struct pair pair = {.checks = checks, .first = first, .second = second};
    const struct polynomial distance = polynomial_subtract(second->address, first->address);
    pair.is_one_array = !distance.is_invalid && !has_pointer(checks, &distance) &&
                        !is_late(checks, first) && !is_late(checks, second);
    pair.has_same_lane_stride = !polynomial_has(&distance, ATOM_LANE) &&
                                lanes_is_linear(checks->lanes, &first->address) &&
                                lanes_is_linear(checks->lanes, &second->address);
    pair.first_loop = only_loop_of(first);
    pair.second_loop = only_loop_of(second);
    if (!pair.first_loop || !pair.second_loop)
        return pair;
    const struct polynomial one =
        polynomial_coefficient(&first->address, ATOM_COUNTER + (unsigned)pair.first_loop);
    const struct polynomial other =
        polynomial_coefficient(&second->address, ATOM_COUNTER + (unsigned)pair.second_loop);
    if (polynomial_equal(&one, &other))
        pair.stride = one;
    return pair;
}

/* A stride that leaves room for other data between one access and the next. */
static bool is_long(const struct polynomial *stride)
{
    enum { SHORT_BYTES = 32 };
    const int64_t bytes = polynomial_constant_term(stride);
    return !polynomial_is_constant(stride) || bytes > SHORT_BYTES || bytes < -SHORT_BYTES;
}

static struct polynomial in_other_lane(struct checks *checks, struct polynomial polynomial)
{
    const struct polynomial original = polynomial;
    for (unsigned at = 0, atom; (atom = polynomial_next_atom(&original, &at));) {
        const struct polynomial alone = polynomial_atom(atom);
        if (lanes_vary_in(checks->lanes, &alone))
            polynomial =
                polynomial_substitute(polynomial, atom, polynomial_atom(atom + ATOM_IN_OTHER_LANE));
    }
    return polynomial;
}

/* The least of first(u) + second(v) for lanes u < v. With v = u + d, that is linear in u and d, so
 * it is at a corner of their range. */
static struct polynomial least_for_later_lanes(struct checks *checks, struct polynomial first,
                                               struct polynomial second, enum pairing pairing)
{
    const struct polynomial last = polynomial_plus(checks_lane_count(checks), -1);
    const int64_t nearest = pairing == PAIRING_DISTANT ? 2 : 1;
    const struct polynomial one = polynomial_coefficient(&first, ATOM_LANE);
    const struct polynomial other = polynomial_coefficient(&second, ATOM_LANE);
    const bool falls_with_distance =
        pairing != PAIRING_NEXT && checks_sign(checks, other) == LOWEST;
    const bool falls_with_lane =
        checks_sign(checks, falls_with_distance ? one : polynomial_add(one, other)) == LOWEST;
    const struct polynomial u =
        falls_with_lane ? polynomial_plus(last, -nearest) : (struct polynomial){0};
    const struct polynomial v = falls_with_distance ? last : polynomial_plus(u, nearest);
    return polynomial_add(polynomial_substitute(first, ATOM_LANE, u),
                          polynomial_substitute(second, ATOM_LANE, v));
}

/* The least of first + second over the pairs of lanes, as far as they are linear in the lane. */
static struct polynomial least_over_lanes(struct checks *checks, struct polynomial first,
                                          struct polynomial second, enum pairing pairing)
{
    if (pairing == PAIRING_SAME)
        return checks_over_lanes(checks, polynomial_add(first, second), LOWEST);
    const bool is_first_linear = lanes_is_linear(checks->lanes, &first);
    const bool is_second_linear = lanes_is_linear(checks->lanes, &second);
    if (pairing != PAIRING_ANY && is_first_linear && is_second_linear)
        return least_for_later_lanes(checks, first, second, pairing);
    if (pairing != PAIRING_ANY || (!is_first_linear && !is_second_linear))
        return polynomial_add(first, in_other_lane(checks, second));
    return polynomial_add(checks_over_lanes(checks, first, LOWEST),
                          checks_over_lanes(checks, second, LOWEST));
}

/* NOLINTNEXTLINE(misc-no-recursion): `depth` limits it */
static bool can_be_scanned(struct checks *checks, const struct polynomial *polynomial, int loop,
                           unsigned depth)
{
    struct lanes *const lanes = checks->lanes;
    const struct nest *const nest = lanes->induction->nest;
    for (unsigned at = 0, atom; (atom = polynomial_next_atom(polynomial, &at));) {
        const struct polynomial alone = polynomial_atom(atom);
        if (induction_timing_of(lanes->induction, &alone) != TIMING_LATE)
            continue;
        const struct access *const load =
            atom >= ATOM_VALUE ? lanes->of[atom - ATOM_VALUE].access : NULL;
        if (!load || depth == 0 || nest_loop_of(nest, load->value) != loop ||
            lanes_vary(lanes, load->value) ||
            !can_be_scanned(checks, &load->address, loop, depth - 1))
            return false;
        for (unsigned i = 0; i < lanes->access_count; i++)
            if (lanes_may_conflict(lanes, load, &lanes->accesses[i]))
                return false;
    }
    return !polynomial->is_invalid;
}

/* An address that comes from a load in the loop, as in b[k][j] with pointers to rows, has no bound.
 * So the checks run through that loop, and make the load too. */
static int scanned_loop_of(const struct pair *pair)
{
    struct checks *const checks = pair->checks;
    const struct nest *const nest = checks->lanes->induction->nest;
    const bool is_first_late = is_late(checks, pair->first);
    if (!is_first_late && !is_late(checks, pair->second))
        return 0;
    const struct access *const late = is_first_late ? pair->first : pair->second;
    const int loop = nest_loop_of(nest, late->value);
    checks->is_hopeless |= (is_first_late && is_late(checks, pair->second)) || late->is_store ||
                           loop == 0 || nest->loops[loop].parent != 0 || late->role == ROLE_REST ||
                           !can_be_scanned(checks, &late->address, loop, 2);
    return loop;
}

static struct polynomial bound_of(struct checks *checks, const struct access *access,
                                  enum extreme extreme)
{
    if (is_late(checks, access))
        return access->address;
    return checks_over_loops(checks, access->address, extreme,
                             access->role == ROLE_REST ? PART_TAIL : PART_JAMMED);
}

/* Whether a polynomial is negative for sizes that are large enough to matter. */
static bool looks_negative(const struct polynomial *polynomial)
{
    enum { SHORTEST_ROW = 64 };
    for (unsigned i = 0; i < polynomial->count; i++)
        if (polynomial->terms[i].factors[0] && (int64_t)polynomial->terms[i].coefficient > 0)
            return false;
    /* A large constant is the length of a row, which a size will not exceed. */
    return polynomial_constant_term(polynomial) <
           (polynomial_is_constant(polynomial) ? 0 : SHORTEST_ROW);
}

/* The most iterations that an access is made in, less one. */
static struct polynomial last_iteration(struct checks *checks, const struct access *access,
                                        int loop)
{
    return checks_over_lanes(
        checks,
        checks_over_loops(checks, polynomial_atom(ATOM_COUNTER + (unsigned)loop), HIGHEST,
                          access->role == ROLE_REST ? PART_WHOLE : PART_JAMMED),
        HIGHEST);
}

static void require_apart(const struct pair *pair, enum pairing pairing, enum iterations iterations)
{
    struct checks *const checks = pair->checks;
    struct check check = {.count = 2, .pairing = pairing, .scanned_loop = scanned_loop_of(pair)};
    if (checks->is_hopeless || (pairing == PAIRING_DISTANT && checks->layout->wide <= 2))
        return;
    struct polynomial first[2];
    struct polynomial second[2];
    if (iterations == ITERATIONS_ANY) {
        for (int i = 0; i < 2; i++) {
            first[i] = bound_of(checks, pair->first, i ? HIGHEST : LOWEST);
            second[i] = bound_of(checks, pair->second, i ? HIGHEST : LOWEST);
        }
    } else {
        struct polynomial ends[2] = {{0}};
        if (iterations == ITERATIONS_EARLIER) {
            ends[0] = polynomial_times(last_iteration(checks, pair->first, pair->first_loop), -1);
            ends[1] = polynomial_constant(-1);
        } else if (iterations == ITERATIONS_LATER) {
            ends[0] = polynomial_constant(1);
            ends[1] = last_iteration(checks, pair->second, pair->second_loop);
        }
        const bool falls = checks_sign(checks, pair->stride) == LOWEST;
        for (int i = 0; i < 2; i++) {
            first[i] = polynomial_substitute(pair->first->address,
                                             ATOM_COUNTER + (unsigned)pair->first_loop,
                                             (struct polynomial){0});
            second[i] =
                polynomial_substitute(pair->second->address,
                                      ATOM_COUNTER + (unsigned)pair->second_loop, ends[i != falls]);
        }
    }
    check.any_of[0] = polynomial_plus(
        least_over_lanes(checks, polynomial_times(first[1], -1), second[0], pairing),
        -(int64_t)value_of(checks, pair->first)->bytes);
    check.any_of[1] = polynomial_plus(
        least_over_lanes(checks, first[0], polynomial_times(second[1], -1), pairing),
        -(int64_t)value_of(checks, pair->second)->bytes);
    checks->is_hopeless |=
        pair->is_one_array && looks_negative(&check.any_of[0]) && looks_negative(&check.any_of[1]);
    checks_add(checks, check);
}

/* The same access, with its iterations counted from the last one if it moves against the other. */
static struct access in_same_direction(const struct pair *pair)
{
    struct access second = *pair->second;
    if (!pair->is_one_array || !pair->first_loop || !pair->second_loop ||
        (second.role == ROLE_REST && pair->checks->lanes->has_tail))
        return second;
    const unsigned counter = ATOM_COUNTER + (unsigned)pair->second_loop;
    const struct polynomial stride = polynomial_coefficient(&second.address, counter);
    const struct polynomial sum =
        polynomial_add(stride, polynomial_coefficient(&pair->first->address,
                                                      ATOM_COUNTER + (unsigned)pair->first_loop));
    if (sum.count == 0 && is_long(&stride))
        second.address = polynomial_substitute(
            second.address, counter,
            polynomial_subtract(last_iteration(pair->checks, pair->second, pair->second_loop),
                                polynomial_atom(counter)));
    return second;
}

/* The ranges of two columns of one matrix overlap, although the columns do not. */
static void require_apart_throughout(const struct pair *pair, enum pairing pairing)
{
    const struct access second = in_same_direction(pair);
    const struct pair columns = pair_of(pair->checks, pair->first, &second);
    if (!columns.is_one_array || columns.stride.count == 0 || !is_long(&columns.stride)) {
        require_apart(pair, pairing, ITERATIONS_ANY);
        return;
    }
    for (enum iterations it = ITERATIONS_EARLIER; it <= ITERATIONS_LATER; it++)
        require_apart(&columns, pairing, it);
}

/* For the accesses of two lanes in one stage. The second is in the later lane. */
static void keep_order_in_stage(const struct pair *pair)
{
    const struct checks *const checks = pair->checks;
    const struct nest *const nest = checks->lanes->induction->nest;
    const int loop = nest_loop_of(nest, pair->first->value);
    const bool has_vectors = checks->layout->group > 1;
    if (loop == 0) {
        if (has_vectors && pair->second->value < pair->first->value)
            require_apart(pair, PAIRING_LATER, ITERATIONS_ANY);
        return;
    }
    /* Vectors of different iterations must not overlap in part. A load would have to wait for such
     * a store, and GCC's predictive commoning overlooks it. */
    if (has_vectors || pair->stride.count == 0 || pair->first_loop != loop ||
        pair->second_loop != loop || nest->loops[loop].parent != 0 ||
        !nest_is_innermost(nest, loop)) {
        require_apart_throughout(pair, PAIRING_LATER);
        return;
    }
    const struct polynomial lane_stride = polynomial_coefficient(&pair->first->address, ATOM_LANE);
    /* A stencil reads the next row, so the next lane's range lies on the other side. */
    if (pair->has_same_lane_stride && is_long(&lane_stride)) {
        require_apart(pair, PAIRING_NEXT, ITERATIONS_EARLIER);
        require_apart(pair, PAIRING_DISTANT, ITERATIONS_EARLIER);
    } else {
        require_apart(pair, PAIRING_LATER, ITERATIONS_EARLIER);
    }
}

/* A load that is made once for all lanes, or any access that a register stands in for. */
static bool leaves_its_place(const struct checks *checks, const struct access *access)
{
    return access->role != ROLE_PLAIN || !lanes_vary_in(checks->lanes, &access->address);
}

/* Two rows of one matrix that all lanes update, as in a tile. */
static bool are_shared_rows(const struct access *one, const struct access *other)
{
    const struct polynomial distance = polynomial_subtract(other->address, one->address);
    return one->role == ROLE_SHARED && other->role == ROLE_SHARED && is_long(&distance);
}

/* `one` is in the same stage as `other`, or in a later one. */
static void separate(struct checks *checks, const struct access *one, const struct access *other)
{
    const struct pair pair = pair_of(checks, one, other);
    const struct pair reverse = pair_of(checks, other, one);
    const bool is_one_stage = stage_of(checks, one) == stage_of(checks, other);
    const bool is_out_of_place =
        stage_of(checks, other) == 0 ||
        (is_one_stage && (leaves_its_place(checks, one) || leaves_its_place(checks, other)));
    const struct polynomial lane_stride = polynomial_coefficient(&one->address, ATOM_LANE);
    const bool are_rows = pair.has_same_lane_stride && is_long(&lane_stride);
    checks_follow(checks, nest_input(checks->lanes->induction->nest, one->value, 0));
    checks_follow(checks, nest_input(checks->lanes->induction->nest, other->value, 0));
    if (one->role != ROLE_REST && one->role != ROLE_PLAIN && one->leader == other->leader) {
        require_apart(&pair, PAIRING_LATER,
                      one->role == ROLE_SHARED ? ITERATIONS_EARLIER : ITERATIONS_ANY);
    } else if (is_one_stage && pair.is_one_array && pair.has_same_lane_stride &&
               lane_stride.count == 0 && !are_shared_rows(one, other)) {
        /* Each lane sweeps over the same part of an array, as the steps of a simulation do. */
        checks->is_hopeless = true;
    } else if (!pair.is_one_array && one != other && !is_one_stage) {
        require_apart(&pair,
                      is_out_of_place || lanes_is_linear(checks->lanes, &other->address)
                          ? PAIRING_ANY
                          : PAIRING_LATER,
                      ITERATIONS_ANY);
    } else if ((!pair.is_one_array && one != other) || (is_out_of_place && !are_rows)) {
        require_apart_throughout(&pair, PAIRING_ANY);
    } else if (is_out_of_place) {
        require_apart_throughout(&pair, PAIRING_SAME);
        require_apart_throughout(&pair, PAIRING_LATER);
        require_apart_throughout(&reverse, PAIRING_LATER);
    } else if (is_one_stage) {
        keep_order_in_stage(&pair);
        keep_order_in_stage(&reverse);
    } else {
        require_apart_throughout(&pair, PAIRING_LATER);
    }
}

/* errno is an int at an address that does not move. */
static bool may_be_errno(struct checks *checks, const struct access *access)
{
    const struct nest_value *const it = value_of(checks, access);
    return stage_of(checks, access) < NEST_MOST_BLOCKS && it->type_class == NEST_INTEGER &&
           it->bytes <= sizeof(int) && !induction_moves(&access->address) &&
           !polynomial_has(&access->address, ATOM_LANE) &&
           polynomial_constant_term(&access->address) == 0;
}

void overlap_add_checks(struct checks *checks)
{
    const struct lanes *const lanes = checks->lanes;
    const struct nest *const nest = lanes->induction->nest;
    const struct access *const end = lanes->accesses + lanes->access_count;
    bool sets_errno = false;
    for (const struct nest_value *it = nest->values; it < nest->values + nest->value_count; it++)
        sets_errno |= it->kind == NEST_MATH_CALL;
    for (const struct access *one = lanes->accesses; one < end; one++) {
        checks->is_hopeless |= sets_errno && may_be_errno(checks, one);
        for (const struct access *other = one; other < end && !checks->is_hopeless; other++) {
            const bool is_later = stage_of(checks, other) > stage_of(checks, one);
            if (stage_of(checks, is_later ? one : other) < NEST_MOST_BLOCKS &&
                lanes_may_conflict(lanes, one, other))
                separate(checks, is_later ? other : one, is_later ? one : other);
        }
    }
}
