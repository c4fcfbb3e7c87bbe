#include "plugins/common/nests/plan.h"

#include "plugins/common/fatal.h"
#include "plugins/common/nests/folding.h"
#include "plugins/common/nests/overlap.h"
#include "plugins/common/nests/rewrite.h"

#include <string.h>

struct nest_plan *nest_plan_read(code_block header)
{
    struct nest_plan *const plan = or_exit(calloc(1, sizeof *plan));
    if (nest_read(header, &plan->nest) && !plan->nest.is_unreadable)
        return plan;
    free(plan);
    return NULL;
}

bool nest_plan_find_lanes(struct nest_plan *plan, unsigned loops)
{
    if (!path_find(&plan->nest, loops, &plan->path))
        return false;
    memset(&plan->induction, 0, sizeof plan->induction);
    memset(&plan->lanes, 0, sizeof plan->lanes);
    induction_find(&plan->nest, &plan->path, &plan->induction);
    return lanes_find(&plan->induction, &plan->lanes) && folding_is_unaffected(&plan->lanes);
}

/* The checks and the start of the jammed loops must be paid for by the cycles that those save. And
 * a processor already overlaps the iterations of the outer loop if they are short enough. */
static bool find_least_trips(struct nest_plan *plan)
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

bool nest_plan_find_checks(struct nest_plan *plan)
{
    memset(&plan->checks, 0, sizeof plan->checks);
    checks_find(&plan->lanes, &plan->layout, &plan->checks);
    overlap_add_checks(&plan->checks);
    return !plan->checks.is_hopeless && find_least_trips(plan);
}

struct nest_way nest_plan_way(const struct layout *layout)
{
    return (struct nest_way){layout->cluster, nest_describe(layout->facts)};
}

/* The widths, in the order of the knob's options. Each may be of scalars or of vectors. */
static const unsigned widths[] = {2, 8, 4};
enum { WIDTH_COUNT = sizeof widths / sizeof *widths, USUAL_WIDTH = 2, WAY_COUNT = 2 * WIDTH_COUNT };

/* The estimate alone is too rough to tell widths apart. */
static bool is_width_open(const struct choices *wanted, size_t width)
{
    if (wanted->of[KNOB_JAM_WIDTH])
        return width + 1 == wanted->of[KNOB_JAM_WIDTH];
    return width == USUAL_WIDTH || wanted->networks[POLICY_NEST].count > 0;
}

/* The network has not learnt from loops so short that the compiler would unroll them whole. */
static const struct network *network_for(struct nest_plan *plan, const struct layout *layout,
                                         const struct choices *wanted)
{
    enum { MOST_UNROLLED = 4 };
    static const struct network none;
    const struct polynomial *const trips =
        &induction_trips(&plan->induction, layout->main_loop)->count;
    return polynomial_is_constant(trips) && polynomial_constant_term(trips) <= MOST_UNROLLED
               ? &none
               : &wanted->networks[POLICY_NEST];
}

/* Takes the layout with the highest score among those whose checks can hold. */
static bool choose_layout(struct nest_plan *plan, const struct choices *wanted,
                          unsigned vector_bytes)
{
    struct layout layouts[WAY_COUNT];
    int32_t scores[WAY_COUNT] = {0};
    for (size_t i = 0; i < WAY_COUNT; i++) {
        const struct layout_request request = {vector_bytes, widths[i / 2], i % 2 == 0};
        if (!is_width_open(wanted, i / 2) || !layout_make(&plan->lanes, request, &layouts[i]) ||
            layouts[i].main_loop == 0 || layouts[i].saving <= 0)
            continue;
        const struct nest_way way = nest_plan_way(&layouts[i]);
        scores[i] = nest_score(network_for(plan, &layouts[i], wanted), &way);
    }
    for (;;) {
        size_t best = 0;
        for (size_t i = 1; i < WAY_COUNT; i++)
            best = scores[i] >= scores[best] ? i : best;
        if (scores[best] <= 0)
            return false;
        plan->layout = layouts[best];
        if (nest_plan_find_checks(plan))
            return true;
        scores[best] = 0;
    }
}

struct nest_plan *nest_plan_best(code_block header, const struct choices *wanted,
                                 unsigned vector_bytes)
{
    struct nest_plan *const plan = nest_plan_read(header);
    unsigned best = 0;
    double most = 0;
    for (unsigned loops = 1; plan && loops < plan->nest.loop_count; loops++) {
        if (nest_plan_find_lanes(plan, loops) && choose_layout(plan, wanted, vector_bytes) &&
            plan->layout.saving > most) {
            most = plan->layout.saving;
            best = loops;
        }
    }
    if (best && nest_plan_find_lanes(plan, best) && choose_layout(plan, wanted, vector_bytes))
        return plan;
    free(plan);
    return NULL;
}
