#include "plugins/common/nests/folding.h"

/* Whether all of a nest's iterations could be unrolled. */
static bool is_tiny(struct induction *induction)
{
    enum { MOST_UNROLLED = 256 };
    double iterations = induction_outer_trips(induction);
    for (int loop = 1; loop < (int)induction->nest->loop_count; loop++) {
        const struct polynomial *const count = &induction_trips(induction, loop)->count;
        if (induction->path->is_on_path[induction->nest->loops[loop].header])
            iterations *=
                polynomial_is_constant(count) ? (double)polynomial_constant_term(count) : 0;
    }
    return iterations > 0 && iterations <= MOST_UNROLLED;
}

/* Marks what is computed from the values that the inner loops carry or load. */
static void find_results(struct lanes *lanes, bool is_result[NEST_MOST_VALUES])
{
    const struct nest *const nest = lanes->induction->nest;
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct nest_value *const it = &nest->values[value];
        const int only = path_only_input(nest, lanes->induction->path, value);
        is_result[value] = lanes_is_carried(lanes, value) ||
                           (it->kind == NEST_LOAD && nest_loop_of(nest, value) > 0) ||
                           (only != NEST_NONE && only < value && is_result[only]);
        for (unsigned i = 0; it->kind != NEST_PHI && it->kind != NEST_LOAD && i < it->input_count;
             i++)
            is_result[value] |= is_result[nest_input(nest, value, i)];
    }
}

bool folding_is_unaffected(struct lanes *lanes)
{
    struct induction *const induction = lanes->induction;
    const struct nest *const nest = induction->nest;
    bool is_result[NEST_MOST_VALUES] = {false};
    find_results(lanes, is_result);
    for (int value = 0; value < (int)nest->value_count; value++) {
        const struct nest_value *const it = &nest->values[value];
        for (unsigned i = 0; it->is_inexact && i < it->input_count; i++) {
            const int input = nest_input(nest, value, i);
            if (!is_result[input] && nest->values[input].kind != NEST_OUTSIDE)
                return false;
        }
        if (it->is_used_after && it->type_class == NEST_INTEGER &&
            induction_outer_trips(induction) && induction_timing(induction, value) != TIMING_LATE)
            return false;
    }
    return !is_tiny(induction);
}
