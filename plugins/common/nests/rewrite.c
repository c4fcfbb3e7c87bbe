#include "plugins/common/nests/rewrite.h"

#include "plugins/common/fatal.h"
#include "plugins/common/nests/body.h"

/* After a failed check, this many iterations run as they are. */
enum { ITERATIONS_BEFORE_RETRY = 4 };
enum { PERCENT_LIKELY = 90 };

struct rewrite {
    struct checks *checks;
    struct lanes *lanes;
    const struct nest *nest;
    const struct path *path;
    const struct layout *layout;
    code_block header, original, resume, failure;
    struct rewritten result;
    /* The lanes that are waiting or, if it is negative, the iterations until the next try. */
    code_variable state;
    code_variable jammed_trips; /* of a loop with a tail */
    code_variable handed_over[NEST_MOST_VALUES];
    code_value buffers[NEST_MOST_VALUES];
};

/* A check may load values for the lanes, or in a loop, only after those before it have held. */
enum round { ROUND_FIXED, ROUND_EACH_LANE, ROUND_SCANNED };

static bool has_other_lane(const struct check *check)
{
    for (unsigned i = 0; i < check->count; i++)
        for (unsigned at = 0, atom; (atom = polynomial_next_atom(&check->any_of[i], &at));)
            if (atom >= ATOM_IN_OTHER_LANE)
                return true;
    return false;
}

static bool is_for_lanes(struct checks *checks, const struct check *check, unsigned lane,
                         unsigned other)
{
    if (!has_other_lane(check))
        return other == 0 && (lane == 0 || lanes_vary_in(checks->lanes, &check->any_of[0]) ||
                              lanes_vary_in(checks->lanes, &check->any_of[check->count - 1]));
    switch (check->pairing) {
    case PAIRING_LATER:
        return other > lane;
    case PAIRING_NEXT:
        return other == lane + 1;
    case PAIRING_DISTANT:
        return other > lane + 1;
    default:
        return true;
    }
}

unsigned rewrite_copies_of(struct checks *checks, const struct check *check)
{
    const unsigned lanes = checks->layout->wide;
    unsigned copies = 0;
    for (unsigned i = 0; i < lanes * (has_other_lane(check) ? lanes : 1); i++)
        copies += is_for_lanes(checks, check, i % lanes, i / lanes);
    return copies;
}

static enum round round_of(struct checks *checks, const struct check *check)
{
    if (check->scanned_loop)
        return ROUND_SCANNED;
    return has_other_lane(check) || is_for_lanes(checks, check, 1, 0) ? ROUND_EACH_LANE
                                                                      : ROUND_FIXED;
}

/* A number that is negative if the check fails. */
static code_value write_check(struct writer *writer, const struct check *check, unsigned lane)
{
    code_value first = writer_number(writer, &check->any_of[0], lane);
    return check->count == 1 ? first
                             : writer_compute(writer, CODE_AND, first,
                                              writer_number(writer, &check->any_of[1], lane));
}

static code_value write_round(const struct rewrite *rewrite, struct writer *writer,
                              enum round round, int loop)
{
    struct checks *const checks = rewrite->checks;
    const unsigned lanes = rewrite->layout->wide;
    code_value result = code_number(0);
    for (const struct check *it = checks->all; it < checks->all + checks->count; it++) {
        if (round_of(checks, it) != round || it->scanned_loop != loop)
            continue;
        for (unsigned i = 0; i < lanes * (has_other_lane(it) ? lanes : 1); i++) {
            writer->other_lane = i / lanes;
            if (is_for_lanes(checks, it, i % lanes, i / lanes))
                result =
                    writer_compute(writer, CODE_OR, result, write_check(writer, it, i % lanes));
        }
    }
    return result;
}

static void go_on_if(const struct rewrite *rewrite, code_value condition, bool holds,
                     code_block otherwise)
{
    code_block next = code_block_make(rewrite->header);
    code_branch(condition, holds ? PERCENT_LIKELY : 100 - PERCENT_LIKELY, holds ? next : otherwise,
                holds ? otherwise : next);
    code_continue_in(next);
}

static void go_on_unless_negative(const struct rewrite *rewrite, code_value number,
                                  code_block otherwise)
{
    if (number != code_number(0))
        go_on_if(rewrite, code_compute(CODE_LESS, number, code_number(0)), false, otherwise);
}

static void write_scan(const struct rewrite *rewrite, const struct writer *outside, int loop,
                       code_value trips)
{
    code_variable counter = code_variable_make(code_integer_type(sizeof(int64_t)), 1);
    code_variable result = code_variable_make(code_integer_type(sizeof(int64_t)), 1);
    code_set(counter, code_number(0));
    code_set(result, code_number(0));
    code_block header =
        code_block_make(rewrite->nest->blocks[rewrite->nest->loops[loop].header].original);
    code_jump(header);
    code_continue_in(header);
    struct writer *const writer = writer_copy(outside);
    writer->counters[loop] = code_get(counter);
    code_value failed = write_round(rewrite, writer, ROUND_SCANNED, loop);
    code_set(result, code_compute(CODE_OR, code_get(result), failed));
    code_value done = code_compute(CODE_ADD, writer->counters[loop], code_number(1));
    code_set(counter, done);
    free(writer);
    code_block after = code_block_make(rewrite->header);
    code_branch(code_compute(CODE_EQUAL, done, trips), 100 - PERCENT_LIKELY, after, header);
    code_continue_in(after);
    go_on_unless_negative(rewrite, code_get(result), rewrite->failure);
}

static bool is_scanned(const struct checks *checks, int loop)
{
    for (const struct check *it = checks->all; it < checks->all + checks->count; it++)
        if (it->scanned_loop == loop)
            return true;
    return false;
}

/* A block that goes to the original code, which then runs so many iterations. */
static code_block block_that_waits(const struct rewrite *rewrite, int64_t iterations)
{
    code_block block = code_block_make(rewrite->header);
    code_continue_in(block);
    code_set(rewrite->state, code_number(1 - iterations));
    code_jump(rewrite->original);
    return block;
}

static void write_version(struct rewrite *rewrite, const struct writer *checked,
                          unsigned lane_count, const code_value *trips)
{
    struct writer *const writer = writer_copy(checked);
    rewrite->result.last_loop = body_write(writer, lane_count, trips, rewrite->buffers);
    free(writer);
    code_set(rewrite->state, code_number(lane_count));
    code_jump(rewrite->resume);
}

static void write_versions(struct rewrite *rewrite, const struct writer *checked,
                           code_value is_narrow, const code_value *trips)
{
    if (is_narrow) {
        code_block narrow = code_block_make(rewrite->header);
        code_block wide = code_block_make(rewrite->header);
        code_branch(is_narrow, 100 - PERCENT_LIKELY, narrow, wide);
        code_continue_in(narrow);
        write_version(rewrite, checked, rewrite->layout->narrow, trips);
        code_continue_in(wide);
    }
    write_version(rewrite, checked, rewrite->layout->wide, trips);
}

static void write_try(struct rewrite *rewrite, code_block start,
                      const struct polynomial *worthwhile)
{
    const struct nest *const nest = rewrite->nest;
    const struct layout *const layout = rewrite->layout;
    rewrite->failure = block_that_waits(rewrite, ITERATIONS_BEFORE_RETRY);
    code_block too_short = polynomial_has(worthwhile, ATOM_LANE) || worthwhile->count == 0
                               ? rewrite->failure
                               : block_that_waits(rewrite, INT32_MAX);
    struct writer *const writer = or_exit(calloc(1, sizeof *writer));
    writer->lanes = rewrite->lanes;
    writer->layout = layout;
    code_continue_in(start);
    if (layout->cluster == NEST_CLUSTER_TILE) {
        rewrite->result.gate = start;
        go_on_if(rewrite, code_compute(CODE_EQUAL, code_get(rewrite->state), code_number(0)), true,
                 rewrite->failure);
    }
    for (unsigned i = 0; i < rewrite->path->length; i++) {
        const struct nest_block *const block = &nest->blocks[rewrite->path->blocks[i]];
        const int target = rewrite->path->guarded[rewrite->path->blocks[i]];
        if (target != NEST_NONE)
            go_on_if(rewrite, writer_scalar(writer, block->condition, 0),
                     target == block->successors[0], rewrite->failure);
    }
    go_on_unless_negative(rewrite, writer_number(writer, worthwhile, 0), too_short);
    code_value is_narrow = NULL;
    if (layout->wide > layout->narrow) {
        const struct check lasts =
            checks_outer_loop_lasts(rewrite->checks, polynomial_constant(layout->wide));
        is_narrow = code_compute(CODE_LESS, write_check(writer, &lasts, 0), code_number(0));
        writer->extra_lanes =
            code_select(is_narrow, code_number(0), code_number(layout->wide - layout->narrow));
    }
    for (enum round round = ROUND_FIXED; round < ROUND_SCANNED; round++)
        go_on_unless_negative(rewrite, write_round(rewrite, writer, round, 0), rewrite->failure);
    code_value trips[NEST_MOST_LOOPS] = {NULL};
    for (int loop = 1; loop < (int)nest->loop_count; loop++) {
        if (!rewrite->path->is_on_path[nest->loops[loop].header])
            continue;
        const struct polynomial count = checks_jammed_trips(rewrite->checks, loop);
        trips[loop] = writer_number(writer, &count, 0);
        if (is_scanned(rewrite->checks, loop))
            write_scan(rewrite, writer, loop, trips[loop]);
    }
    if (rewrite->lanes->has_tail)
        code_set(rewrite->jammed_trips, trips[rewrite->path->last_loop]);
    write_versions(rewrite, writer, is_narrow, trips);
    free(writer);
}

/* Compares what one lane has found with what those before it have. */
static code_value write_extremum(const struct writer *resuming, code_value own)
{
    const struct extremum *const it = &resuming->lanes->extremum;
    struct writer *const writer = writer_copy(resuming);
    writer->scalars[it->inner][0] = writer_scalar(writer, it->outer, 0);
    writer->scalars[it->candidate][0] = own;
    code_value result = writer_scalar(writer, it->result, 0);
    free(writer);
    return result;
}

/* Here the header's phis are those of the waiting lane, so it is lane 0. */
static void write_resume(const struct rewrite *rewrite, code_block join)
{
    const struct layout scalars = {.group = 1};
    struct writer *const writer = or_exit(calloc(1, sizeof *writer));
    writer->lanes = rewrite->lanes;
    writer->layout = &scalars;
    code_continue_in(rewrite->resume);
    code_value waiting = code_get(rewrite->state);
    code_set(rewrite->state, code_compute(CODE_ADD, waiting, code_number(-1)));
    if (rewrite->lanes->has_tail)
        writer->counters[rewrite->path->last_loop] = code_get(rewrite->jammed_trips);
    for (int value = 0; value < (int)rewrite->nest->value_count; value++) {
        const struct nest_value *const it = &rewrite->nest->values[value];
        if (rewrite->buffers[value]) {
            code_value end = code_compute(CODE_OFFSET, rewrite->buffers[value],
                                          code_number(rewrite->layout->wide * it->bytes));
            code_value back =
                code_compute(CODE_MULTIPLY, waiting, code_number(-(int64_t)it->bytes));
            code_value own = code_load(code_compute(CODE_OFFSET, end, back), it->type, 1, NULL);
            code_set(rewrite->handed_over[value],
                     value == rewrite->lanes->extremum.result ? write_extremum(writer, own) : own);
        } else if (rewrite->handed_over[value]) {
            code_set(rewrite->handed_over[value], writer_scalar(writer, value, 0));
        }
    }
    code_jump(join);
    free(writer);
}

/* Makes the block where the jammed code joins the original, and the variables that carry values
 * there. */
static code_block make_join(struct rewrite *rewrite)
{
    const struct nest *const nest = rewrite->nest;
    const struct path *const path = rewrite->path;
    const struct nest_loop *const last = &nest->loops[path->last_loop];
    const bool has_tail = rewrite->lanes->has_tail;
    code_block target =
        nest->blocks[has_tail ? last->header : nest_exit_of(nest, path->last_loop)].original;
    code_block before_join = code_split_edge(
        nest->blocks[has_tail ? path->before_last_loop : last->exiting].original, target);
    code_block join = code_split_edge(before_join, target);
    code_block skipped[NEST_MOST_BLOCKS + 1] = {before_join};
    size_t count = 1;
    for (unsigned i = 0; i < path->length; i++)
        if (!has_tail || nest->blocks[path->blocks[i]].loop != path->last_loop)
            skipped[count++] = nest->blocks[path->blocks[i]].original;
    /* The phis come first, since a value that starts one must then stay as it is. */
    for (int value = (int)nest->value_count; value-- > 0;) {
        const struct nest_value *const it = &nest->values[value];
        if (rewrite->lanes->of[value].handover == HANDOVER_NONE)
            continue;
        rewrite->handed_over[value] = code_variable_make(it->type, 1);
        if (rewrite->lanes->of[value].handover == HANDOVER_BUFFERED)
            rewrite->buffers[value] = code_array_make(it->type, rewrite->layout->wide);
        if (!has_tail || it->block != last->header)
            continue;
        code_value first = code_reroute_input(it->original, join, rewrite->handed_over[value]);
        code_continue_in(before_join);
        code_set(rewrite->handed_over[value], first);
    }
    for (int value = 0; value < (int)nest->value_count; value++)
        if (rewrite->handed_over[value] && (!has_tail || nest->values[value].block != last->header))
            code_reroute(nest->values[value].original, rewrite->handed_over[value], skipped, count);
    return join;
}

struct rewritten rewrite_nest(struct checks *checks, const struct polynomial *worthwhile)
{
    const struct nest *const nest = checks->lanes->induction->nest;
    struct rewrite *const rewrite = or_exit(calloc(1, sizeof *rewrite));
    rewrite->checks = checks;
    rewrite->lanes = checks->lanes;
    rewrite->nest = nest;
    rewrite->path = checks->lanes->induction->path;
    rewrite->layout = checks->layout;
    rewrite->header = nest->blocks[0].original;
    code_begin(nest->place);
    rewrite->state = code_variable_make(code_integer_type(sizeof(int64_t)), 1);
    rewrite->jammed_trips = code_variable_make(code_integer_type(sizeof(int64_t)), 1);
    code_continue_in(code_split_edge(nest->entry, rewrite->header));
    code_set(rewrite->state, code_number(0));
    code_set(rewrite->jammed_trips, code_number(0));
    code_block join = make_join(rewrite);
    rewrite->original = code_split_after_phis(rewrite->header);
    rewrite->resume = code_block_make(rewrite->header);
    code_block idle = code_block_make(rewrite->header);
    code_block wait = code_block_make(rewrite->header);
    code_block try = code_block_make(rewrite->header);

    code_continue_in(rewrite->header);
    code_value state = code_get(rewrite->state);
    code_branch(code_compute(CODE_LESS, code_number(0), state), 70, rewrite->resume, idle);
    code_continue_in(idle);
    code_branch(code_compute(CODE_EQUAL, state, code_number(0)), 50, try, wait);
    code_continue_in(wait);
    code_set(rewrite->state, code_compute(CODE_ADD, state, code_number(1)));
    code_jump(rewrite->original);
    write_try(rewrite, try, worthwhile);
    write_resume(rewrite, join);
    code_end();
    const struct rewritten result = rewrite->result;
    free(rewrite);
    return result;
}
