/* The figures are those of a recent x86-64 core: it starts four instructions in a cycle, of which
 * two may be loads and one a store. */
#include "plugins/common/nests/layout.h"

static const double issue_width = 4, load_ports = 2, arithmetic_ports = 3, store_forwarding = 6;
/* An access that is in a new cache line in each iteration takes this many cycles more. */
static const double new_line = 0.6;

/* What an iteration does for one lane. */
struct usage {
    double operations, loads, stores, divisions, new_lines;
    double moves; /* those of the operations that put a scalar into a lane, or take it out of one */
    double streams; /* for all lanes: the places in memory that it walks through */
};

static double larger(double one, double other)
{
    return one > other ? one : other;
}

static double cycles_of(const struct usage *usage, double latency)
{
    /* More streams than that evict each other if their distances are powers of two. */
    enum { DIVISION = 4, MOST_STREAMS = 12 };
    const double issue = (usage->operations + usage->loads + usage->stores) / issue_width;
    const double memory = larger(usage->loads / load_ports, usage->stores);
    const double arithmetic =
        larger(usage->operations / arithmetic_ports, usage->divisions * DIVISION);
    const double conflicts = usage->streams > MOST_STREAMS ? usage->loads + usage->stores : 0;
    return larger(latency, larger(larger(issue, memory) + (usage->new_lines + conflicts) * new_line,
                                  arithmetic));
}

static bool is_jammed_in(const struct lanes *lanes, int value, int loop)
{
    return lanes->of[value].is_needed && !lanes->of[value].is_hoisted &&
           nest_loop_of(lanes->induction->nest, value) == loop;
}

static double latency_of(const struct nest_value *value, unsigned input)
{
    const bool is_float = value->type_class == NEST_FLOAT;
    switch (value->effort) {
    case NEST_FREE:
        return 0;
    case NEST_DIVISION:
        return 13;
    case NEST_MULTIPLY_ADD:
        return input == 2 ? 3 : 6;
    case NEST_MULTIPLICATION:
        return 3;
    default:
        return value->kind == NEST_LOAD ? 5 : is_float ? 3 : 1;
    }
}

/* A chain of dependent operations. It has a negative latency if there is none. */
struct chain {
    double latency;
    bool is_reduction;
};

/* The longest chain from one value to another within an iteration. Inputs come before their users,
 * except those of phis, so a second round settles the selects. */
static struct chain chain_between(const struct lanes *lanes, int from, int to)
{
    const struct nest *const nest = lanes->induction->nest;
    struct chain chains[NEST_MOST_VALUES];
    for (int value = 0; value < (int)nest->value_count; value++)
        chains[value] = (struct chain){value == from ? 0 : -1, true};
    for (unsigned step = 0; step < 2 * nest->value_count; step++) {
        const int value = (int)(step % nest->value_count);
        const struct nest_value *const it = &nest->values[value];
        if (nest_loop_of(nest, value) != nest_loop_of(nest, from) ||
            nest_is_header_phi(nest, value))
            continue;
        for (unsigned i = 0; i < it->input_count; i++) {
            const struct chain before = chains[nest_input(nest, value, i)];
            if (before.latency < 0)
                continue;
            chains[value].latency =
                larger(chains[value].latency, before.latency + latency_of(it, i));
            chains[value].is_reduction &=
                before.is_reduction && (it->effort == NEST_REDUCTION || it->effort == NEST_FREE);
        }
    }
    return chains[to];
}

/* What ties a loop's iterations to each other. */
struct recurrences {
    double before, after; /* the latency of the longest, in the original and in the jammed code */
    bool prevent_vectors_before, prevent_vectors_after;
    unsigned count;
};

static void add_recurrence(struct recurrences *all, struct chain chain, double in_memory_before,
                           double in_memory_after)
{
    if (chain.latency < 0)
        return;
    all->count++;
    all->before = larger(all->before, chain.latency + in_memory_before);
    all->after = larger(all->after, chain.latency + in_memory_after);
    all->prevent_vectors_before |= !chain.is_reduction || in_memory_before > 0;
    all->prevent_vectors_after |= !chain.is_reduction || in_memory_after > 0;
}

static struct polynomial step_in(const struct access *access, int loop)
{
    return polynomial_coefficient(&access->address, ATOM_COUNTER + (unsigned)loop);
}

/* A load of what a store wrote in the iteration before. */
static void add_memory_recurrences(const struct lanes *lanes, const struct access *store, int loop,
                                   struct recurrences *all)
{
    const struct polynomial earlier = polynomial_subtract(store->address, step_in(store, loop));
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++)
        if (!it->is_store && it->role != ROLE_REST && is_jammed_in(lanes, it->value, loop) &&
            polynomial_equal(&it->address, &earlier))
            add_recurrence(all,
                           chain_between(lanes, it->value,
                                         nest_input(lanes->induction->nest, store->value, 1)),
                           store_forwarding, store->role == ROLE_REGISTER ? 0 : store_forwarding);
}

static struct recurrences recurrences_of(const struct lanes *lanes, int loop)
{
    const struct nest *const nest = lanes->induction->nest;
    struct recurrences all = {0};
    for (int value = 0; value < (int)nest->value_count; value++) {
        if (!is_jammed_in(lanes, value, loop))
            continue;
        if (lanes_is_carried(lanes, value))
            add_recurrence(&all, chain_between(lanes, value, nest_next_value(nest, value)), 0, 0);
        if (nest->values[value].kind != NEST_STORE)
            continue;
        add_memory_recurrences(lanes, lanes->of[value].access, loop, &all);
        all.prevent_vectors_before |= lanes->of[value].access->role == ROLE_REGISTER;
    }
    return all;
}

static bool is_next_element(int64_t stride, unsigned bytes)
{
    return stride == (int64_t)bytes || stride == -(int64_t)bytes;
}

static bool is_small(const struct polynomial *stride)
{
    enum { CACHE_LINE = 64 };
    const int64_t bytes = polynomial_constant_term(stride);
    return polynomial_is_constant(stride) && bytes < CACHE_LINE && bytes > -CACHE_LINE;
}

/* Neither SSE2 nor AVX2 has that. */
static bool is_long_product(const struct nest_value *value)
{
    return value->effort == NEST_MULTIPLICATION && value->type_class == NEST_INTEGER &&
           value->bytes == sizeof(int64_t);
}

static bool has_vector_form(struct lanes *lanes, unsigned group, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct nest_value *const it = &nest->values[value];
    const struct access *const access = lanes->of[value].access;
    struct choice choice;
    if (access)
        return access->role == ROLE_REGISTER ||
               is_next_element(lanes_stride(lanes, &access->address), it->bytes);
    if (path_choice_of(nest, lanes->induction->path, value, &choice)) {
        const struct nest_value *const test = &nest->values[choice.condition];
        return test->kind == NEST_COMPARISON &&
               nest->values[nest_input(nest, choice.condition, 0)].bytes == it->bytes &&
               code_has_vector_select(test->statement, it->type, group);
    }
    if (it->kind == NEST_PHI)
        return !lanes->induction->of[value].is_induction;
    return it->kind == NEST_OPERATION && !is_long_product(it) &&
           code_has_vector_form(it->statement, group);
}

static bool is_number(const struct nest_value *value)
{
    return value->type_class == NEST_INTEGER || value->type_class == NEST_FLOAT;
}

bool layout_is_vector(struct lanes *lanes, const struct layout *layout, int value)
{
    const struct nest_value *const it = &lanes->induction->nest->values[value];
    return layout->group > 1 && is_number(it) &&
           it->bytes * layout->group <= layout->vector_bytes && !lanes->of[value].is_hoisted &&
           lanes_vary(lanes, value) && has_vector_form(lanes, layout->group, value);
}

/* The bytes of the widest data in the innermost loops, or of that in one loop. */
static unsigned widest_element(struct lanes *lanes, int only_loop)
{
    const struct nest *const nest = lanes->induction->nest;
    unsigned widest = 1;
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct nest_value *const it = &nest->values[value];
        const int loop = nest_loop_of(nest, value);
        if (loop > 0 &&
            (only_loop == NEST_NONE ? nest_is_innermost(nest, loop) : loop == only_loop) &&
            is_jammed_in(lanes, value, loop) && is_number(it) && it->bytes > widest &&
            lanes_vary(lanes, value))
            widest = it->bytes;
    }
    return widest;
}

static bool walks_through_arrays(struct lanes *lanes, int loop)
{
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++) {
        if (it->role == ROLE_REST || !is_jammed_in(lanes, it->value, loop))
            continue;
        const struct polynomial step = step_in(it, loop);
        if (induction_timing_of(lanes->induction, &it->address) == TIMING_LATE ||
            !polynomial_is_constant(&step) ||
            (step.count > 0 && !is_next_element(polynomial_constant_term(&step),
                                                lanes->induction->nest->values[it->value].bytes)))
            return false;
    }
    return true;
}

/* How many accesses of a loop are to one array, close to this one. With
 * `only_earlier`, it counts only those before it. */
static unsigned neighbours_of(const struct lanes *lanes, const struct access *access,
                              bool only_earlier)
{
    enum { REACH = 32 };
    const int loop = nest_loop_of(lanes->induction->nest, access->value);
    unsigned count = 0;
    for (const struct access *it = lanes->accesses;
         it < (only_earlier ? access : lanes->accesses + lanes->access_count); it++) {
        const int64_t distance =
            polynomial_constant_term(&it->address) - polynomial_constant_term(&access->address);
        count += it->role != ROLE_REST && is_jammed_in(lanes, it->value, loop) &&
                 distance < REACH && distance > -REACH &&
                 (only_earlier || it->is_store == access->is_store) &&
                 polynomial_differs_by_constant(&it->address, &access->address);
    }
    return count;
}

/* `layout` is NULL for the original code. */
static void add_access(struct lanes *lanes, const struct layout *layout,
                       const struct access *access, double share, struct usage *usage)
{
    const int loop = nest_loop_of(lanes->induction->nest, access->value);
    const struct polynomial step = step_in(access, loop);
    const bool is_irregular =
        induction_timing_of(lanes->induction, &access->address) == TIMING_LATE;
    const double bytes = lanes->induction->nest->values[access->value].bytes;
    if (access->role == ROLE_REGISTER && (layout || !access->is_written))
        return;
    if (layout && access->role == ROLE_SHARED)
        share = 1.0 / layout->wide;
    *(access->is_store ? &usage->stores : &usage->loads) += share;
    const int64_t stride = lanes_stride(lanes, &access->address);
    const bool lanes_share_line = layout && stride != 0 && stride < 64 && stride > -64;
    if (!lanes_vary_in(lanes, &access->address))
        return;
    if (is_irregular || !is_small(&step))
        usage->new_lines += lanes_share_line ? larger(bytes / 64, 1.0 / layout->wide) : 1;
    else if (layout && !lanes_share_line && neighbours_of(lanes, access, true) == 0)
        usage->streams += layout->wide;
}

static struct usage usage_of(struct lanes *lanes, const struct layout *layout, int loop)
{
    const struct nest *const nest = lanes->induction->nest;
    const double once = layout ? 1.0 / layout->wide : 1;
    struct usage usage = {.operations = 2 * once};
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct nest_value *const it = &nest->values[value];
        if (!is_jammed_in(lanes, value, loop) || nest_is_header_phi(nest, value))
            continue;
        const bool varies = lanes_vary(lanes, value);
        const bool is_vector = layout && layout_is_vector(lanes, layout, value);
        const double share = !varies ? once : is_vector ? 1.0 / layout->group : 1;
        if (layout && layout->group > 1 && varies && !is_vector && it->kind != NEST_COMPARISON)
            usage.moves += 1.5;
        if (lanes->of[value].access)
            add_access(lanes, layout, lanes->of[value].access, share, &usage);
        else if (it->effort == NEST_DIVISION)
            usage.divisions += share;
        else if (it->effort != NEST_FREE)
            usage.operations += it->effort == NEST_MULTIPLY_ADD ? 2 * share : share;
    }
    usage.operations += usage.moves;
    return usage;
}

static double trips_of(struct lanes *lanes, int loop)
{
    const struct nest *const nest = lanes->induction->nest;
    double trips = 1;
    for (; loop > 0; loop = nest->loops[loop].parent) {
        const struct polynomial *const count = &induction_trips(lanes->induction, loop)->count;
        const unsigned likely = nest->loops[loop].likely_trips;
        const double own = polynomial_is_constant(count) ? (double)polynomial_constant_term(count)
                           : likely                      ? likely
                                                         : LAYOUT_TYPICAL_TRIPS;
        trips *= own < LAYOUT_TYPICAL_TRIPS ? own : LAYOUT_TYPICAL_TRIPS;
    }
    return trips;
}

/* A vectorised loop ends in scalar iterations, and a sum of vectors must be added up. */
static double speed_of_vectors(struct lanes *lanes, const struct layout *layout, int loop,
                               const struct recurrences *recurrences)
{
    const double scalar_share = recurrences->count ? 1.0 / 64 : 1.0 / 256;
    const double lanes_in_vector = (double)layout->vector_bytes / widest_element(lanes, loop);
    for (int value = 0; value < (int)lanes->induction->nest->value_count; value++)
        if (is_jammed_in(lanes, value, loop) &&
            is_long_product(&lanes->induction->nest->values[value]))
            return 1;
    return lanes_in_vector > 1 ? 1 / (1 / lanes_in_vector + lanes_in_vector * scalar_share) : 1;
}

static int without_conversions(const struct nest *nest, int value)
{
    while (nest->values[value].kind == NEST_OPERATION && nest->values[value].input_count == 1)
        value = nest_input(nest, value, 0);
    return value;
}

/* Whether a value adds the product of two integers of at most 16 bits to a sum. */
static bool is_short_dot_product(const struct nest *nest, int value)
{
    if (nest->values[value].effort != NEST_REDUCTION)
        return false;
    for (unsigned i = 0; i < nest->values[value].input_count; i++) {
        const int product = without_conversions(nest, nest_input(nest, value, i));
        bool is_short = nest->values[product].effort == NEST_MULTIPLICATION &&
                        nest->values[product].bytes <= sizeof(int32_t);
        for (unsigned side = 0; is_short && side < nest->values[product].input_count; side++)
            is_short =
                nest->values[without_conversions(nest, nest_input(nest, product, side))].bytes <=
                sizeof(int16_t);
        if (is_short)
            return true;
    }
    return false;
}

bool layout_is_dot_product(struct lanes *lanes, int loop)
{
    enum { SHORTS_IN_VECTOR = 8, LONG = 128 };
    const struct polynomial *const count = &induction_trips(lanes->induction, loop)->count;
    const int64_t trips = polynomial_is_constant(count) ? polynomial_constant_term(count) : 1;
    if (trips % SHORTS_IN_VECTOR != 0 && trips < LONG)
        return false;
    bool any = false;
    for (int value = 0; value < (int)lanes->induction->nest->value_count; value++)
        any |=
            is_jammed_in(lanes, value, loop) && is_short_dot_product(lanes->induction->nest, value);
    return any && walks_through_arrays(lanes, loop) &&
           !recurrences_of(lanes, loop).prevent_vectors_before;
}

/* How much faster the compiler's own vectors make the original loop. It also vectorises a row of
 * statements that comes from an unrolled loop, and has one instruction each for a sum of the
 * distances between bytes, and for one of short products. */
static double speed_of_original(struct lanes *lanes, const struct layout *layout, int loop,
                                const struct recurrences *ties)
{
    const struct nest *const nest = lanes->induction->nest;
    double speed = walks_through_arrays(lanes, loop) && !ties->prevent_vectors_before
                       ? speed_of_vectors(lanes, layout, loop, ties)
                       : 1;
    bool has_distance = false;
    for (int value = 0; value < (int)nest->value_count; value++)
        has_distance |=
            is_jammed_in(lanes, value, loop) && nest->values[value].effort == NEST_ABSOLUTE;
    if (layout_is_dot_product(lanes, loop))
        speed = larger(speed, layout->vector_bytes);
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++) {
        if (ties->prevent_vectors_before || it->role == ROLE_REST ||
            !is_jammed_in(lanes, it->value, loop))
            continue;
        const unsigned row = neighbours_of(lanes, it, false);
        speed = larger(speed, row >= 4 ? row : 1);
        if (has_distance && nest->values[it->value].bytes == 1)
            speed = larger(speed, 2.0 * layout->vector_bytes);
    }
    return speed;
}

/* The checks keep the accesses with a register apart from all the others. For any other store, the
 * vectoriser would need more checks of its own than it is willing to make. */
static bool has_independent_stores(const struct lanes *lanes, int loop)
{
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++)
        if (it->is_store && it->role == ROLE_PLAIN && is_jammed_in(lanes, it->value, loop))
            return false;
    return true;
}

static bool has_shared_access(const struct lanes *lanes)
{
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++)
        if (it->role == ROLE_SHARED)
            return true;
    return false;
}

static bool computes_floats(const struct lanes *lanes, int loop)
{
    const struct nest *const nest = lanes->induction->nest;
    bool any = false;
    for (int value = 0; value < (int)nest->value_count; value++)
        any |= is_jammed_in(lanes, value, loop) && nest->values[value].type_class == NEST_FLOAT;
    return any;
}

/* Whether all that differs between the lanes is loaded from neighbouring elements. */
static bool has_adjacent_lanes(struct lanes *lanes, int loop)
{
    bool all = true;
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++)
        all &= it->role != ROLE_PLAIN || !is_jammed_in(lanes, it->value, loop) ||
               !lanes_vary_in(lanes, &it->address) ||
               is_next_element(lanes_stride(lanes, &it->address),
                               lanes->induction->nest->values[it->value].bytes);
    return all;
}

static void describe_main_loop(struct lanes *lanes, struct layout *layout)
{
    const int loop = layout->main_loop;
    const struct recurrences ties = recurrences_of(lanes, loop);
    const struct usage usage = usage_of(lanes, layout, loop);
    double *const facts = layout->facts;
    layout->cluster = !ties.prevent_vectors_before      ? NEST_CLUSTER_FREE
                      : has_adjacent_lanes(lanes, loop) ? NEST_CLUSTER_ADJACENT
                                                        : NEST_CLUSTER_STRIDED;
    facts[NEST_FACT_VECTORS] = layout->group > 1;
    facts[NEST_FACT_WIDTH_2] = layout->wide <= 2 * layout->group;
    facts[NEST_FACT_WIDTH_8] = layout->wide == 8 * layout->group;
    facts[NEST_FACT_CYCLES_BEFORE] = layout->cycles_before;
    facts[NEST_FACT_CYCLES_AFTER] = layout->cycles_after;
    facts[NEST_FACT_LATENCY] = ties.before;
    facts[NEST_FACT_OPERATIONS] = usage.operations;
    facts[NEST_FACT_LOADS] = usage.loads;
    facts[NEST_FACT_STORES] = usage.stores;
    facts[NEST_FACT_DIVISIONS] = usage.divisions;
    facts[NEST_FACT_NEW_LINES] = usage.new_lines;
    facts[NEST_FACT_STREAMS] = usage.streams;
    facts[NEST_FACT_MOVES] = usage.moves;
    facts[NEST_FACT_CARRIED] = ties.count;
    facts[NEST_FACT_FLOATS] = computes_floats(lanes, loop);
    facts[NEST_FACT_ELEMENT] = widest_element(lanes, loop);
    facts[NEST_FACT_TAIL] = lanes->has_tail;
    facts[NEST_FACT_SHARED_ROW] = has_shared_access(lanes);
    facts[NEST_FACT_VECTORISED] = speed_of_original(lanes, layout, loop, &ties) > 1;
    facts[NEST_FACT_DEEP] = lanes->induction->nest->loops[loop].parent != 0;
    facts[NEST_FACT_ACCESSES] = lanes->access_count;
}

/* Fills in the rest of a layout that has its lanes. */
static void estimate(struct lanes *lanes, struct layout *layout)
{
    enum { CYCLES_TO_RESUME = 3 };
    const struct nest *const nest = lanes->induction->nest;
    double before = CYCLES_TO_RESUME;
    double after = 2 * CYCLES_TO_RESUME;
    double most_saved = 0;
    for (int loop = 1; loop < (int)nest->loop_count; loop++) {
        if (!lanes->induction->path->is_on_path[nest->loops[loop].header] ||
            !nest_is_innermost(nest, loop))
            continue;
        const struct recurrences ties = recurrences_of(lanes, loop);
        const bool walks = walks_through_arrays(lanes, loop);
        const double vectors = speed_of_vectors(lanes, layout, loop, &ties);
        const struct usage original = usage_of(lanes, NULL, loop);
        const struct usage jammed = usage_of(lanes, layout, loop);
        layout->is_vectorisable[loop] = layout->group == 1 && walks &&
                                        !ties.prevent_vectors_after &&
                                        has_independent_stores(lanes, loop);
        const double one =
            cycles_of(&original, ties.before) / speed_of_original(lanes, layout, loop, &ties);
        const double other = cycles_of(&jammed, ties.after / layout->wide) /
                             (layout->is_vectorisable[loop] ? vectors : 1);
        const double trips = trips_of(lanes, loop);
        before += one * trips;
        after += other * trips;
        /* Half of the difference between the lanes' trips is left to the original loop, as scalars.
         */
        if (lanes->has_tail && loop == lanes->induction->path->last_loop)
            after += cycles_of(&original, ties.before) * layout->wide / 2;
        layout->gains_from_wider_vectors |= layout->group > 1 || layout->is_vectorisable[loop];
        if ((one - other) * trips > most_saved) {
            most_saved = (one - other) * trips;
            layout->main_loop = loop;
            layout->cycles_before = one;
            layout->cycles_after = other;
        }
    }
    layout->saving = before - after;
    layout->facts[NEST_FACT_ESTIMATE] = before / after;
    if (layout->main_loop > 0)
        describe_main_loop(lanes, layout);
}

/* Each lane or vector takes registers for what it carries, and x86-64 has sixteen. */
static unsigned registers_for(struct lanes *lanes, unsigned most)
{
    enum { FOR_CARRIED_VALUES = 12 };
    const struct nest *const nest = lanes->induction->nest;
    unsigned held[NEST_MOST_LOOPS] = {0};
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct access *const access = lanes->of[value].access;
        const int loop = nest_loop_of(nest, value);
        if (loop <= 0 || !is_jammed_in(lanes, value, loop) || !lanes_vary(lanes, value))
            continue;
        held[loop] += lanes_is_carried(lanes, value) ||
                      (access && !access->is_store && access->role == ROLE_REGISTER);
        while (most > 2 && held[loop] * most > FOR_CARRIED_VALUES)
            most /= 2;
    }
    return most;
}

/* Such an address is checked for each lane, so their number must be small and fixed. */
static bool has_irregular_address(struct lanes *lanes, bool in_rest)
{
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++)
        if ((it->role == ROLE_REST) == in_rest && !lanes_is_linear(lanes, &it->address) &&
            induction_timing_of(lanes->induction, &it->address) != TIMING_LATE)
            return true;
    return false;
}

bool layout_make(struct lanes *lanes, struct layout_request request, struct layout *layout)
{
    const unsigned registers = registers_for(lanes, request.registers);
    const unsigned known = induction_outer_trips(lanes->induction);
    const unsigned likely = known ? known : lanes->induction->nest->loops[0].likely_trips;
    const unsigned most = likely && likely < LAYOUT_MOST_LANES ? likely : LAYOUT_MOST_LANES;
    *layout = (struct layout){
        .vector_bytes = request.vector_bytes, .group = 1, .wide = registers, .narrow = registers};
    if (request.in_vectors) {
        layout->group = layout->narrow = request.vector_bytes / widest_element(lanes, NEST_NONE);
        if (layout->group <= 1 || has_shared_access(lanes) || has_irregular_address(lanes, false))
            return false;
        for (layout->wide = layout->group * registers; layout->wide > most;)
            layout->wide /= 2;
        if (has_irregular_address(lanes, true))
            layout->wide = layout->narrow =
                layout->wide > layout->group ? 2 * layout->group : layout->wide;
    }
    if (layout->wide > most || layout->wide < layout->group)
        return false;
    estimate(lanes, layout);
    return true;
}
