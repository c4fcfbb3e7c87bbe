#include "plugins/common/nests/jam.h"

#include "plugins/common/fatal.h"
#include "plugins/common/nests/rewrite.h"
#include "plugins/common/nests/small_nests.h"
#include "plugins/common/nests/tile.h"

#include "predict/options/pass_sequencer.h"
#include "predict/protocol/plugin_protocol.h"

#include <stdio.h>

bool jam_is_placed_by_order(const struct choices *wanted)
{
    return choices_passes(wanted) & (1U << PASS_JAM | 1U << PASS_TILE);
}

struct choices jam_choices_for_step(const struct choices *wanted, size_t pass)
{
    struct choices step = *wanted;
    step.of[KNOB_JAM] = 1;
    if (pass != PASS_TILE || !step.of[KNOB_TILE])
        step.of[KNOB_TILE] = pass == PASS_TILE;
    return step;
}

static struct nest_plan *plan_for(const struct jam_request *request, code_block header)
{
    return nest_plan_best(header, request->wanted, request->vector_bytes);
}

static bool is_in_chosen_loop(const struct jam_candidate *candidates, size_t index)
{
    for (int it = candidates[index].parent; it != NEST_NONE; it = candidates[it].parent)
        if (candidates[it].is_chosen)
            return true;
    return false;
}

bool jam_choose(const struct jam_request *request)
{
    /* The deeper loop has the simpler checks, so it wins unless the other is clearly better. */
    const double margin = 1.1;
    struct jam_candidate *const candidates = request->candidates;
    bool *const gains = or_exit(calloc(request->count + 1, sizeof *gains));
    for (size_t i = request->count; i-- > 0;) {
        struct jam_candidate *const it = &candidates[i];
        struct nest_plan *const plan = plan_for(request, it->header);
        it->is_chosen = plan && plan->layout.saving > margin * it->saving;
        if (it->is_chosen) {
            it->saving = plan->layout.saving;
            gains[i] = plan->layout.gains_from_wider_vectors;
        }
        if (it->parent != NEST_NONE)
            candidates[it->parent].saving += LAYOUT_TYPICAL_TRIPS * it->saving;
        free(plan);
    }
    bool any = false;
    for (size_t i = 0; i < request->count; i++) {
        candidates[i].is_chosen &= !is_in_chosen_loop(candidates, i);
        any |= candidates[i].is_chosen && gains[i];
    }
    free(gains);
    return any;
}

static void trace(const struct layout *layout, struct jam_result *result)
{
    const struct nest_way way = nest_plan_way(layout);
    char *end = result->trace + sprintf(result->trace, PROTOCOL_NEST_TRACE "%d", way.cluster);
    for (size_t i = 0; i < NEST_FACT_COUNT; i++)
        end += sprintf(end, ",%d", way.inputs.of[i]);
}

static void jam(const struct jam_request *request, code_block header, struct jam_result *result)
{
    struct nest_plan *plan = plan_for(request, header);
    if (plan && small_nests_get_copy(&plan->lanes, &plan->layout, &plan->worthwhile)) {
        free(plan);
        plan = plan_for(request, header);
    }
    if (plan) {
        rewrite_nest(&plan->checks, &plan->worthwhile);
        result->is_jammed = true;
        if (!result->is_tiled)
            trace(&plan->layout, result);
    }
    free(plan);
}

/* The rows alone would be slower than the jammed middle loop. So if their copy of that loop turns
 * out not to be jammed, they are never run. */
static bool tile(const struct jam_request *request, const struct jam_candidate *middle,
                 struct jam_result *result)
{
    struct nest_plan *const inner = plan_for(request, middle->header);
    struct nest_plan *const rows =
        inner ? tile_plan_rows(request->candidates[middle->parent].header, inner, request->wanted)
              : NULL;
    const bool is_rewritten = rows != NULL;
    if (rows) {
        const struct rewritten rewritten = rewrite_nest(&rows->checks, &rows->worthwhile);
        struct nest_plan *const columns = tile_plan_columns(rewritten.last_loop, rows, inner);
        if (columns) {
            rewrite_nest(&columns->checks, &columns->worthwhile);
            result->is_tiled = true;
            trace(&rows->layout, result);
        } else {
            code_take_second_way(rewritten.gate);
        }
        free(columns);
    }
    free(rows);
    free(inner);
    return is_rewritten;
}

struct jam_result jam_apply(const struct jam_request *request)
{
    struct jam_result result = {0};
    const struct jam_candidate *const end = request->candidates + request->count;
    bool *const has_rows = or_exit(calloc(request->count + 1, sizeof *has_rows));
    for (const struct jam_candidate *it = request->candidates; it < end; it++)
        if (it->is_chosen && request->wanted->of[KNOB_TILE] && it->parent != NEST_NONE &&
            !has_rows[it->parent])
            has_rows[it->parent] = tile(request, it, &result);
    free(has_rows);
    for (const struct jam_candidate *it = request->candidates; it < end; it++)
        if (it->is_chosen)
            jam(request, it->header, &result);
    return result;
}

bool jam_is_around_dot_product(code_block header)
{
    struct nest_plan *const plan = nest_plan_read(header);
    const bool is = plan && plan->nest.loop_count == 2 && nest_plan_find_lanes(plan, 1) &&
                    layout_is_dot_product(&plan->lanes, 1);
    free(plan);
    return is;
}
