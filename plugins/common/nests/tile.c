#include "plugins/common/nests/tile.h"

#include <stdlib.h>
#include <string.h>

static code_block header_of(const struct nest *nest, int loop)
{
    return nest->blocks[nest->loops[loop].header].original;
}

static int loop_with_header(const struct nest *nest, code_block header)
{
    int loop = (int)nest->loop_count - 1;
    while (loop > 0 && header_of(nest, loop) != header)
        loop--;
    return loop;
}

static bool find_path_through(struct nest_plan *plan, int middle)
{
    for (unsigned loops = 1; loops < plan->nest.loop_count; loops++)
        if (nest_plan_find_lanes(plan, loops) && plan->path.last_loop == middle)
            return true;
    return false;
}

/* Among the accesses of a loop that differ between the middle loop's iterations, the share that is
 * the same in every row. */
static double reused_share(struct nest_plan *plan, int middle, int loop)
{
    struct lanes *const lanes = &plan->lanes;
    unsigned all = 0;
    unsigned reused = 0;
    for (const struct access *it = lanes->accesses; it < lanes->accesses + lanes->access_count;
         it++) {
        const struct polynomial address = it->address;
        if (it->role == ROLE_REST || nest_loop_of(&plan->nest, it->value) != loop ||
            !polynomial_has(&address, ATOM_COUNTER + (unsigned)middle) ||
            !polynomial_has(&address, ATOM_COUNTER + (unsigned)loop))
            continue;
        all++;
        reused += !lanes_vary_in(lanes, &address);
    }
    return all ? (double)reused / all : 0;
}

/* The rows start from the middle loop's layout, and take away the time of the loads that they
 * share.
 */
static bool lay_out(struct nest_plan *plan, const struct layout *middle, unsigned rows,
                    int main_loop, double reused)
{
    struct layout *const layout = &plan->layout;
    if (!layout_make(&plan->lanes, (struct layout_request){middle->vector_bytes, rows, false},
                     layout) ||
        layout->wide != rows)
        return false;
    const double gain = 1 / (1 - reused * (1 - 1.0 / rows) * 0.6);
    memcpy(layout->facts, middle->facts, sizeof layout->facts);
    layout->facts[NEST_FACT_ESTIMATE] = gain;
    layout->facts[NEST_FACT_TILE_4] = rows == 4;
    layout->facts[NEST_FACT_REUSED] = reused;
    layout->cluster = NEST_CLUSTER_TILE;
    layout->main_loop = main_loop;
    layout->cycles_before = middle->cycles_after;
    layout->cycles_after = middle->cycles_after / gain;
    return true;
}

static bool choose_rows(struct nest_plan *plan, const struct nest_plan *middle,
                        const struct choices *wanted)
{
    const int middle_loop = loop_with_header(&plan->nest, header_of(&middle->nest, 0));
    const int main_loop =
        loop_with_header(&plan->nest, header_of(&middle->nest, middle->layout.main_loop));
    if (!find_path_through(plan, middle_loop))
        return false;
    const double reused = reused_share(plan, middle_loop, main_loop);
    /* The knob's options leave the number open, or make it 2 or 4. */
    const unsigned given = 2U * (wanted->of[KNOB_TILE] - 1U);
    unsigned best = 0;
    int32_t most = 0;
    for (unsigned rows = 2; reused > 0 && rows <= 4; rows *= 2) {
        if ((given && rows != given) || !lay_out(plan, &middle->layout, rows, main_loop, reused))
            continue;
        const struct nest_way way = nest_plan_way(&plan->layout);
        const int32_t score = given ? 1 : nest_score(&wanted->networks[POLICY_NEST], &way);
        if (score > most && nest_plan_find_checks(plan)) {
            most = score;
            best = rows;
        }
    }
    return best && lay_out(plan, &middle->layout, best, main_loop, reused) &&
           nest_plan_find_checks(plan);
}

struct nest_plan *tile_plan_rows(code_block header, const struct nest_plan *middle,
                                 const struct choices *wanted)
{
    struct nest_plan *const plan = nest_plan_read(header);
    if (plan && choose_rows(plan, middle, wanted))
        return plan;
    free(plan);
    return NULL;
}

static bool lay_out_columns(struct nest_plan *plan, const struct layout *rows,
                            const struct layout *middle)
{
    struct layout *const layout = &plan->layout;
    const struct layout_request request = {middle->vector_bytes, middle->wide / middle->group,
                                           middle->group > 1};
    if (!layout_make(&plan->lanes, request, layout))
        return false;
    layout->main_loop = layout->main_loop ? layout->main_loop : plan->path.last_loop;
    layout->cycles_before = rows->wide * middle->cycles_before;
    layout->cycles_after = rows->wide * rows->cycles_after;
    return nest_plan_find_checks(plan);
}

struct nest_plan *tile_plan_columns(code_block header, const struct nest_plan *rows,
                                    const struct nest_plan *middle)
{
    struct nest_plan *const plan = nest_plan_read(header);
    for (unsigned loops = plan ? plan->nest.loop_count : 1; --loops > 0;)
        if (nest_plan_find_lanes(plan, loops) &&
            lay_out_columns(plan, &rows->layout, &middle->layout))
            return plan;
    free(plan);
    return NULL;
}
