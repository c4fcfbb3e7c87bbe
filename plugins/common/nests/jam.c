#include "plugins/common/nests/jam.h"

#include "plugins/common/fatal.h"
#include "plugins/common/nests/folding.h"
#include "plugins/common/nests/overlap.h"
#include "plugins/common/nests/rewrite.h"
#include "plugins/common/nests/small_nests.h"

#include <string.h>

struct plan {
    struct path path;
    struct induction induction;
    struct lanes lanes;
    struct layout layout;
    struct checks checks;
    struct polynomial worthwhile;
};

static struct layout_limits limits_of(const struct choices *wanted, unsigned vector_bytes)
{
    static const unsigned registers[] = {4, 2, 8};
    return (struct layout_limits){vector_bytes, registers[wanted->of[KNOB_JAM_WIDTH]], false};
}

/* The checks and the start of the jammed loops must be paid for by the cycles that those save. And
 * a processor already overlaps the iterations of the outer loop if they are short enough. */
static bool find_least_trips(struct plan *plan)
{
    enum { MOST_COPIES = 96, CYCLES_TO_START = 16, CYCLES_TO_RESUME = 2, CYCLES_OVERLAPPED = 48 };
    const struct layout *const layout = &plan->layout;
    unsigned copies = 0;
    for (unsigned i = 0; i < plan->checks.count; i++) {
        const unsigned own = rewrite_copies_of(&plan->checks, &plan->checks.all[i]);
        if (own > 1 && layout->wide > layout->narrow)
            return false;
        copies += own;
    }
    const double overhead = (CYCLES_TO_START + 2.0 * copies) / layout->wide + CYCLES_TO_RESUME;
    double least = 1.5 * overhead / (layout->cycles_before - layout->cycles_after);
    if (layout->group == 1 && least * layout->cycles_before < CYCLES_OVERLAPPED)
        least = CYCLES_OVERLAPPED / layout->cycles_before;
    least += plan->lanes.has_tail ? layout->wide : 0;
    struct polynomial trips = polynomial_constant(1);
    for (int loop = layout->main_loop; loop > 0; loop = plan->induction.nest->loops[loop].parent)
        trips = polynomial_multiply(trips, induction_trips(&plan->induction, loop)->count);
    plan->worthwhile = polynomial_plus(trips, -(int64_t)least - 1);
    if (polynomial_is_constant(&plan->worthwhile) &&
        polynomial_constant_term(&plan->worthwhile) >= 0)
        plan->worthwhile = (struct polynomial){0};
    return copies <= MOST_COPIES && !plan->worthwhile.is_invalid &&
           (plan->worthwhile.count == 0 || !polynomial_is_constant(&plan->worthwhile));
}

static bool find_lanes(const struct nest *nest, unsigned loops, struct plan *plan)
{
    if (!path_find(nest, loops, &plan->path))
        return false;
    memset(&plan->induction, 0, sizeof plan->induction);
    memset(&plan->lanes, 0, sizeof plan->lanes);
    induction_find(nest, &plan->path, &plan->induction);
    return lanes_find(&plan->induction, &plan->lanes);
}

static bool make_plan(const struct nest *nest, unsigned loops, struct layout_limits limits,
                      struct plan *plan)
{
    if (!find_lanes(nest, loops, plan) || !folding_is_unaffected(&plan->lanes))
        return false;
    /* Scalars keep more of the original order, so they may do where vectors cannot. */
    for (; layout_choose(&plan->lanes, limits, &plan->layout); limits.scalars_only = true) {
        memset(&plan->checks, 0, sizeof plan->checks);
        checks_find(&plan->lanes, &plan->layout, &plan->checks);
        overlap_add_checks(&plan->checks);
        if (!plan->checks.is_hopeless && find_least_trips(plan))
            return true;
        if (plan->layout.group == 1)
            break;
    }
    return false;
}

struct attempt {
    struct nest nest;
    struct plan plan;
};

/* Returns the best way to jam a loop, which the caller frees; or NULL. */
static struct attempt *attempt_for(nest_source loop, struct layout_limits limits)
{
    struct attempt *const it = or_exit(calloc(1, sizeof *it));
    unsigned best = 0;
    double most = 0;
    const bool is_read = nest_read(loop, &it->nest) && !it->nest.is_unreadable;
    for (unsigned loops = 1; is_read && loops < it->nest.loop_count; loops++) {
        if (make_plan(&it->nest, loops, limits, &it->plan) && it->plan.layout.saving > most) {
            most = it->plan.layout.saving;
            best = loops;
        }
    }
    if (best && make_plan(&it->nest, best, limits, &it->plan))
        return it;
    free(it);
    return NULL;
}

static bool is_in_chosen_loop(const struct jam_candidate *candidates, size_t index)
{
    for (int it = candidates[index].parent; it != NEST_NONE; it = candidates[it].parent)
        if (candidates[it].is_chosen)
            return true;
    return false;
}

struct jam_outlook jam_choose(struct jam_candidate *candidates, size_t count,
                              const struct choices *wanted, unsigned vector_bytes)
{
    /* The deeper loop has the simpler checks, so it wins unless the other is clearly better. */
    const double margin = 1.1;
    bool *const gains = or_exit(calloc(count + 1, sizeof *gains));
    for (size_t i = count; i-- > 0;) {
        struct jam_candidate *const it = &candidates[i];
        struct attempt *const attempt = attempt_for(it->loop, limits_of(wanted, vector_bytes));
        it->is_chosen = attempt && attempt->plan.layout.saving > margin * it->saving;
        if (it->is_chosen) {
            it->saving = attempt->plan.layout.saving;
            gains[i] = attempt->plan.layout.gains_from_wider_vectors;
        }
        if (it->parent != NEST_NONE)
            candidates[it->parent].saving += LAYOUT_TYPICAL_TRIPS * it->saving;
        free(attempt);
    }
    struct jam_outlook outlook = {0};
    for (size_t i = 0; i < count; i++) {
        candidates[i].is_chosen &= !is_in_chosen_loop(candidates, i);
        outlook.nests += candidates[i].is_chosen;
        outlook.gains_from_wider_vectors |= candidates[i].is_chosen && gains[i];
    }
    free(gains);
    return outlook;
}

bool jam_apply(nest_source loop, const struct choices *wanted, unsigned vector_bytes)
{
    struct attempt *attempt = attempt_for(loop, limits_of(wanted, vector_bytes));
    if (attempt && small_nests_get_copy(loop, &attempt->plan.lanes, &attempt->plan.layout,
                                        &attempt->plan.worthwhile)) {
        free(attempt);
        attempt = attempt_for(loop, limits_of(wanted, vector_bytes));
    }
    if (attempt)
        rewrite_nest(&attempt->plan.checks, &attempt->plan.worthwhile);
    free(attempt);
    return attempt != NULL;
}

bool jam_is_around_dot_product(nest_source loop)
{
    struct attempt *const it = or_exit(calloc(1, sizeof *it));
    const bool is = nest_read(loop, &it->nest) && !it->nest.is_unreadable &&
                    it->nest.loop_count == 2 && find_lanes(&it->nest, 1, &it->plan) &&
                    layout_is_dot_product(&it->plan.lanes, 1);
    free(it);
    return is;
}
