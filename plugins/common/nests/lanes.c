#include "plugins/common/nests/lanes.h"

/* NOLINTBEGIN(misc-no-recursion): these follow values to their inputs, and visit each once */

enum { MOST_OPERANDS = POLYNOMIAL_MOST_TERMS * POLYNOMIAL_MOST_FACTORS };

/* The values from which the jammed code computes another. */
struct operands {
    unsigned count;
    int values[MOST_OPERANDS];
};

static void add_atoms(const struct lanes *lanes, const struct polynomial *polynomial,
                      struct operands *operands)
{
    for (unsigned at = 0, atom; (atom = polynomial_next_atom(polynomial, &at));) {
        if (atom >= ATOM_QUOTIENT && atom < ATOM_EXTRA_LANES)
            add_atoms(lanes,
                      &induction_trips(lanes->induction, (int)atom - ATOM_QUOTIENT)->dividend,
                      operands);
        else if (atom >= ATOM_VALUE && !lanes->induction->of[atom - ATOM_VALUE].is_induction &&
                 operands->count < MOST_OPERANDS)
            operands->values[operands->count++] = (int)atom - ATOM_VALUE;
    }
}

bool lanes_uses_polynomial(const struct lanes *lanes, int value)
{
    const struct nest_value *const it = &lanes->induction->nest->values[value];
    return lanes->induction->of[value].is_induction ||
           (it->kind == NEST_DERIVED && !lanes->of[value].is_hoisted &&
            !induction_is_atom(lanes->induction, value));
}

bool lanes_is_carried(const struct lanes *lanes, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    return nest_is_header_phi(nest, value) && nest_loop_of(nest, value) > 0 &&
           !lanes->induction->of[value].is_induction;
}

static struct operands operands_of(const struct lanes *lanes, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct nest_value *const it = &nest->values[value];
    const int only = path_only_input(nest, lanes->induction->path, value);
    struct operands operands = {0};
    struct choice choice;
    if (lanes_uses_polynomial(lanes, value)) {
        const struct polynomial polynomial = induction_of(lanes->induction, value);
        add_atoms(lanes, &polynomial, &operands);
    } else if ((it->kind == NEST_LOAD || it->kind == NEST_STORE) && !lanes->of[value].is_hoisted) {
        const struct polynomial address =
            induction_at(lanes->induction, nest_input(nest, value, 0), it->block);
        if (it->kind == NEST_STORE)
            operands.values[operands.count++] = nest_input(nest, value, 1);
        add_atoms(lanes, &address, &operands);
    } else if (only != NEST_NONE) {
        operands = (struct operands){1, {only}};
    } else if (path_choice_of(nest, lanes->induction->path, value, &choice)) {
        operands = (struct operands){3, {choice.condition, choice.if_true, choice.if_false}};
    } else if (it->kind != NEST_OUTSIDE &&
               (it->kind != NEST_PHI || lanes_is_carried(lanes, value))) {
        for (; operands.count < it->input_count && operands.count < MOST_OPERANDS; operands.count++)
            operands.values[operands.count] = nest_input(nest, value, operands.count);
    }
    return operands;
}

bool lanes_vary_in(struct lanes *lanes, const struct polynomial *polynomial)
{
    struct operands atoms = {0};
    add_atoms(lanes, polynomial, &atoms);
    bool varies = polynomial_has(polynomial, ATOM_LANE);
    for (unsigned i = 0; !varies && i < atoms.count; i++)
        varies = lanes_vary(lanes, atoms.values[i]);
    return varies;
}

static bool find_variation(struct lanes *lanes, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    if (lanes_uses_polynomial(lanes, value)) {
        const struct polynomial polynomial = induction_of(lanes->induction, value);
        return lanes_vary_in(lanes, &polynomial);
    }
    const struct access *const access = lanes->of[value].access;
    if ((nest_is_header_phi(nest, value) && value != lanes->extremum.outer) ||
        (access && (access->role == ROLE_SHARED || polynomial_has(&access->address, ATOM_LANE))))
        return true;
    const struct operands operands = operands_of(lanes, value);
    bool varies = false;
    for (unsigned i = 0; !varies && i < operands.count; i++)
        varies = lanes_vary(lanes, operands.values[i]);
    return varies;
}

bool lanes_vary(struct lanes *lanes, int value)
{
    if (!lanes->of[value].has_variation) {
        lanes->of[value].varies = find_variation(lanes, value);
        lanes->of[value].has_variation = true;
    }
    return lanes->of[value].varies;
}

static bool has_polynomial(const struct lanes *lanes, int value)
{
    return !lanes_uses_polynomial(lanes, value) ||
           !induction_of(lanes->induction, value).is_invalid;
}

/* A hoisted value repeats the original statements, since no check has yet vouched for a polynomial.
 */
static bool hoist(struct lanes *lanes, int value)
{
    if (lanes->of[value].is_hoisted)
        return true;
    lanes->of[value].is_hoisted = true;
    const struct operands operands = operands_of(lanes, value);
    bool is_possible =
        induction_timing(lanes->induction, value) != TIMING_LATE && has_polynomial(lanes, value);
    for (unsigned i = 0; is_possible && i < operands.count; i++)
        is_possible = hoist(lanes, operands.values[i]);
    return is_possible;
}

static bool need(struct lanes *lanes, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct nest_value *const it = &nest->values[value];
    if (lanes->of[value].is_needed || lanes->of[value].is_hoisted)
        return true;
    lanes->of[value].is_needed = true;
    if (it->kind >= NEST_OTHER || !has_polynomial(lanes, value) ||
        (it->type_class == NEST_UNKNOWN && it->kind != NEST_OUTSIDE) ||
        (nest_is_header_phi(nest, value) && it->block == 0 && value != lanes->extremum.outer &&
         !lanes->induction->of[value].is_induction))
        return false;
    const struct operands operands = operands_of(lanes, value);
    bool is_possible = true;
    for (unsigned i = 0; is_possible && i < operands.count; i++)
        is_possible = need(lanes, operands.values[i]);
    return is_possible;
}

/* `budget` limits the statements, since each lane runs them. */
static bool is_recomputable(struct lanes *lanes, int value, unsigned *budget)
{
    const struct nest_value *const it = &lanes->induction->nest->values[value];
    if (it->kind == NEST_OUTSIDE || lanes->of[value].is_hoisted ||
        (it->kind == NEST_PHI && it->block == 0))
        return true;
    if (*budget == 0 || it->kind == NEST_LOAD || it->kind >= NEST_OTHER ||
        lanes_is_carried(lanes, value) || !has_polynomial(lanes, value))
        return false;
    --*budget;
    lanes->of[value].is_recomputed = true;
    const struct operands operands = operands_of(lanes, value);
    bool is_possible = true;
    for (unsigned i = 0; is_possible && i < operands.count; i++)
        is_possible = is_recomputable(lanes, operands.values[i], budget);
    return is_possible;
}

static bool is_in_tail(const struct lanes *lanes, int block)
{
    const struct induction *const induction = lanes->induction;
    return lanes->has_tail && nest_encloses(induction->nest, induction->path->last_loop,
                                            induction->nest->blocks[block].loop);
}

/* Whether the original code runs the block after the jammed code has run. */
static bool is_resumed(const struct lanes *lanes, int block)
{
    return block != NEST_NONE &&
           (lanes->induction->path->is_in_rest[block] || is_in_tail(lanes, block));
}

static void choose_handover(struct lanes *lanes, int value)
{
    unsigned budget = 24;
    lanes->of[value].handover =
        is_recomputable(lanes, value, &budget) ? HANDOVER_RECOMPUTED : HANDOVER_BUFFERED;
}

static void note_use(struct lanes *lanes, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct nest_value *const it = &nest->values[value];
    if (it->block == NEST_NONE || !lanes->induction->path->is_on_path[it->block] ||
        is_resumed(lanes, it->block) || (it->kind == NEST_PHI && it->block == 0))
        return;
    if (it->original)
        choose_handover(lanes, value);
    for (unsigned i = 0; !it->original && i < it->input_count; i++)
        note_use(lanes, nest_input(nest, value, i));
}

/* NOLINTEND(misc-no-recursion) */

bool lanes_is_hoisted(const struct lanes *lanes, const struct polynomial *polynomial)
{
    struct operands atoms = {0};
    add_atoms(lanes, polynomial, &atoms);
    bool all = induction_timing_of(lanes->induction, polynomial) != TIMING_LATE;
    for (unsigned i = 0; i < atoms.count; i++)
        all &= lanes->of[atoms.values[i]].is_hoisted ||
               lanes->induction->nest->values[atoms.values[i]].block == NEST_NONE;
    return all;
}

bool lanes_is_linear(struct lanes *lanes, const struct polynomial *polynomial)
{
    const struct polynomial stride = polynomial_coefficient(polynomial, ATOM_LANE);
    const struct polynomial first =
        polynomial_substitute(*polynomial, ATOM_LANE, (struct polynomial){0});
    return !lanes_vary_in(lanes, &stride) && !lanes_vary_in(lanes, &first) &&
           !induction_moves(&stride) &&
           induction_timing_of(lanes->induction, &stride) == TIMING_FIXED;
}

int64_t lanes_stride(struct lanes *lanes, const struct polynomial *address)
{
    const struct polynomial stride = polynomial_coefficient(address, ATOM_LANE);
    return polynomial_is_constant(&stride) && lanes_is_linear(lanes, address)
               ? polynomial_constant_term(&stride)
               : 0;
}

/* A store may give memory a new type, so types say nothing about a store that moves before a load.
 * Only a load of a pointer is trusted not to be overwritten with a number. */
bool lanes_may_conflict(const struct lanes *lanes, const struct access *one,
                        const struct access *other)
{
    const struct nest_value *const values = lanes->induction->nest->values;
    const struct access *const store = one->is_store ? one : other;
    const struct access *const load = one->is_store ? other : one;
    const bool by_type = store->role == ROLE_REST || lanes->of[load->value].is_hoisted ||
                         (!load->is_store && values[load->value].type_class == NEST_POINTER);
    return store->is_store && nest_may_alias(&values[one->value], &values[other->value], by_type);
}

static bool add_access(struct lanes *lanes, int value, enum role role)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct nest_value *const it = &nest->values[value];
    if (lanes->access_count == LANES_MOST_ACCESSES)
        return false;
    struct access *const access = &lanes->accesses[lanes->access_count];
    *access = (struct access){
        .value = value,
        .is_store = it->kind == NEST_STORE,
        .address = induction_at(lanes->induction, nest_input(nest, value, 0), it->block),
        .role = role,
        .leader = lanes->access_count++};
    if (!lanes->of[value].access)
        lanes->of[value].access = access;
    return role == ROLE_REST || !access->address.is_invalid;
}

static bool find_accesses(struct lanes *lanes)
{
    const struct nest *const nest = lanes->induction->nest;
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct nest_value *const it = &nest->values[value];
        const bool is_jammed =
            it->block != NEST_NONE && lanes->induction->path->is_on_path[it->block];
        if (is_jammed && it->kind > NEST_OTHER)
            return false;
        if (it->kind != NEST_LOAD && it->kind != NEST_STORE)
            continue;
        if ((is_jammed && !add_access(lanes, value, ROLE_PLAIN)) ||
            (is_resumed(lanes, it->block) && !add_access(lanes, value, ROLE_REST)))
            return false;
    }
    return true;
}

/* Hoists the atoms that can be. */
static bool hoist_atoms(struct lanes *lanes, const struct polynomial *polynomial)
{
    struct operands atoms = {0};
    add_atoms(lanes, polynomial, &atoms);
    for (unsigned i = 0; i < atoms.count; i++)
        if (induction_timing(lanes->induction, atoms.values[i]) != TIMING_LATE &&
            !hoist(lanes, atoms.values[i]))
            return false;
    return true;
}

static bool hoist_test(struct lanes *lanes, struct nest_test test, int block)
{
    if (test.relation == NEST_UNORDERED)
        return true;
    const struct polynomial left = induction_at(lanes->induction, test.left, block);
    const struct polynomial right = induction_at(lanes->induction, test.right, block);
    return hoist_atoms(lanes, &left) && hoist_atoms(lanes, &right);
}

/* Every lane must make the same trips, except in a last loop that has no loop in it. */
static bool hoist_trips(struct lanes *lanes, int loop)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct path *const path = lanes->induction->path;
    if (!hoist_test(lanes, nest_test_to_repeat(nest, loop), nest->loops[loop].exiting))
        return false;
    if (loop == 0 || !path->is_on_path[nest->loops[loop].header])
        return true;
    const struct polynomial *const count = &induction_trips(lanes->induction, loop)->count;
    const bool varies = polynomial_has(count, ATOM_LANE);
    return induction_timing_of(lanes->induction, count) == TIMING_FIXED &&
           !induction_moves(count) &&
           (!varies || (loop == path->last_loop && nest_is_innermost(nest, loop)));
}

static bool hoist_control(struct lanes *lanes)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct path *const path = lanes->induction->path;
    for (unsigned i = 0; i < path->length; i++)
        if (path->guarded[path->blocks[i]] != NEST_NONE &&
            !hoist(lanes, nest->blocks[path->blocks[i]].condition))
            return false;
    for (int phi = 0; phi < (int)nest->value_count; phi++) {
        if (!lanes->induction->of[phi].is_reloaded)
            continue;
        const struct polynomial next =
            induction_at(lanes->induction, nest_next_value(nest, phi), nest->loops[0].latch);
        if (!hoist_atoms(lanes, &next))
            return false;
    }
    for (int loop = 0; loop < (int)nest->loop_count; loop++)
        if (!hoist_trips(lanes, loop))
            return false;
    return true;
}

static bool is_checked(const struct lanes *lanes, const struct access *access)
{
    const struct access *const end = lanes->accesses + lanes->access_count;
    bool any = access->role != ROLE_REST;
    for (const struct access *it = lanes->accesses; !any && it < end; it++)
        any = (it->role != ROLE_REST || lanes->of[it->value].is_hoisted) &&
              lanes_may_conflict(lanes, access, it);
    return any;
}

/* A load that is hoisted for one address may need a check against another access of the rest. */
static bool hoist_addresses(struct lanes *lanes)
{
    bool is_done[LANES_MOST_ACCESSES] = {false};
    for (bool again = true; again;) {
        again = false;
        for (unsigned i = 0; i < lanes->access_count; i++) {
            if (is_done[i] || !is_checked(lanes, &lanes->accesses[i]))
                continue;
            again = is_done[i] = true;
            if (!hoist_atoms(lanes, &lanes->accesses[i].address))
                return false;
        }
    }
    return true;
}

static bool is_same_place(const struct lanes *lanes, const struct access *one,
                          const struct access *other)
{
    const struct nest_value *const first = &lanes->induction->nest->values[one->value];
    const struct nest_value *const second = &lanes->induction->nest->values[other->value];
    const unsigned *const stage = lanes->induction->path->stage;
    return other->role != ROLE_REST && !lanes->of[other->value].is_hoisted &&
           stage[first->block] == stage[second->block] && first->type == second->type &&
           polynomial_equal(&one->address, &other->address);
}

/* Gives a role to an access and to the later ones at its address. */
static bool assign_role(struct lanes *lanes, struct access *leader)
{
    const struct nest *const nest = lanes->induction->nest;
    struct access *const end = lanes->accesses + lanes->access_count;
    const int loop = nest_loop_of(nest, leader->value);
    const bool is_known = induction_timing_of(lanes->induction, &leader->address) != TIMING_LATE;
    const bool varies = lanes_vary_in(lanes, &leader->address);
    bool is_written = false;
    bool is_in_one_loop = nest->loops[loop].parent == 0 && nest_is_innermost(nest, loop);
    for (const struct access *it = leader; it < end; it++) {
        is_written |= is_same_place(lanes, leader, it) && it->is_store;
        is_in_one_loop &=
            !is_same_place(lanes, leader, it) || nest_loop_of(nest, it->value) == loop;
    }
    enum role role = ROLE_PLAIN;
    if (loop > 0 && is_known && !induction_moves(&leader->address))
        role = ROLE_REGISTER;
    else if (is_known && is_written && !varies && is_in_one_loop)
        role = ROLE_SHARED;
    for (struct access *it = leader; role != ROLE_PLAIN && it < end; it++) {
        if (is_same_place(lanes, leader, it)) {
            it->role = role;
            it->leader = leader->leader;
            it->is_written = is_written;
        }
    }
    return varies || !is_written || role == ROLE_SHARED;
}

static bool assign_roles(struct lanes *lanes)
{
    for (struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count; it++)
        if (it->role == ROLE_PLAIN && !lanes->of[it->value].is_hoisted && !assign_role(lanes, it))
            return false;
    for (unsigned i = 0; i < lanes->induction->nest->value_count; i++)
        lanes->of[i].has_variation = false;
    return true;
}

static void note_uses_by(struct lanes *lanes, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    const struct path *const path = lanes->induction->path;
    const struct nest_value *const it = &nest->values[value];
    const bool restarts =
        it->kind == NEST_PHI && lanes->has_tail && it->block == nest->loops[path->last_loop].header;
    if (restarts)
        choose_handover(lanes, value);
    if (it->is_used_after)
        note_use(lanes, value);
    for (unsigned i = 0; i < it->input_count; i++) {
        const struct nest_input input = nest->inputs[it->first_input + i];
        const bool leaves_path = !lanes->has_tail &&
                                 input.block == nest->loops[path->last_loop].exiting &&
                                 it->block == nest_exit_of(nest, path->last_loop);
        if (leaves_path || is_resumed(lanes, it->kind == NEST_PHI ? input.block : it->block))
            note_use(lanes, input.value);
    }
}

/* Whether a value would show that a lane has sought an extremum for itself. */
static bool sees_own_extremum(const struct lanes *lanes, int value)
{
    const struct nest *const nest = lanes->induction->nest;
    bool sees = value == lanes->extremum.inner;
    for (unsigned i = 0; value != lanes->extremum.result && i < nest->values[value].input_count;
         i++)
        sees |= nest_input(nest, value, i) == lanes->extremum.inner;
    return sees;
}

static bool find_needs(struct lanes *lanes)
{
    const struct nest *const nest = lanes->induction->nest;
    for (int value = 0; value < (int)nest->value_count; value++)
        note_uses_by(lanes, value);
    for (int block = 0; block < (int)nest->block_count; block++)
        if (is_resumed(lanes, block) && nest->blocks[block].condition != NEST_NONE)
            note_use(lanes, nest->blocks[block].condition);
    unsigned buffers = 0;
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct access *const access = lanes->of[value].access;
        const bool is_buffered = lanes->of[value].handover == HANDOVER_BUFFERED;
        buffers += is_buffered;
        if (is_buffered && sees_own_extremum(lanes, value))
            return false;
        if ((is_buffered || (access && access->role != ROLE_REST)) && !need(lanes, value))
            return false;
    }
    return buffers <= LANES_MOST_BUFFERS;
}

static void find_extremum(struct lanes *lanes)
{
    const struct nest *const nest = lanes->induction->nest;
    for (int phi = 0; !lanes->has_tail && phi < (int)nest->value_count; phi++)
        if (nest->values[phi].block == 0 && nest->values[phi].kind == NEST_PHI &&
            extremum_find(nest, lanes->induction->path, phi, &lanes->extremum))
            return;
    lanes->extremum = (struct extremum){NEST_NONE, NEST_NONE, NEST_NONE, NEST_NONE};
}

bool lanes_find(struct induction *induction, struct lanes *lanes)
{
    lanes->induction = induction;
    const int last = induction->path->last_loop;
    lanes->has_tail = polynomial_has(&induction_trips(induction, last)->count, ATOM_LANE);
    find_extremum(lanes);
    return find_accesses(lanes) && hoist_control(lanes) && hoist_addresses(lanes) &&
           assign_roles(lanes) && find_needs(lanes);
}
