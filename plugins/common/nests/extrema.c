#include "plugins/common/nests/extrema.h"

static int without_copies(const struct nest *nest, const struct path *path, int value)
{
    for (int only; (only = path_only_input(nest, path, value)) != NEST_NONE;)
        value = only;
    return value;
}

/* Whether no value on the path uses this one, other than those two. */
static bool is_used_only_by(const struct nest *nest, const struct path *path, int value, int one,
                            int other)
{
    for (int user = 0; user < (int)nest->value_count; user++) {
        const struct nest_value *const it = &nest->values[user];
        if (it->block == NEST_NONE || !path->is_on_path[it->block] || user == one || user == other)
            continue;
        for (unsigned i = 0; i < it->input_count; i++)
            if (nest_input(nest, user, i) == value)
                return false;
    }
    return true;
}

static bool has_inputs(const struct nest *nest, int value, int one, int other)
{
    return nest->values[value].input_count >= 2 &&
           ((nest_input(nest, value, 0) == one && nest_input(nest, value, 1) == other) ||
            (nest_input(nest, value, 0) == other && nest_input(nest, value, 1) == one));
}

/* Returns the value that compares the two, or NEST_NONE. Of two zeros, and against a NaN, the
 * number that is there must stay. */
static int find_comparison(const struct nest *nest, const struct path *path, struct extremum *it)
{
    struct choice choice;
    if (nest->values[it->result].is_extremum) {
        it->candidate = nest_input(nest, it->result, nest_input(nest, it->result, 0) == it->inner);
        return has_inputs(nest, it->result, it->inner, it->candidate) ? it->result : NEST_NONE;
    }
    if (!path_choice_of(nest, path, it->result, &choice) || choice.if_false != it->inner)
        return NEST_NONE;
    it->candidate = choice.if_true;
    return nest->values[choice.condition].is_strict &&
                   has_inputs(nest, choice.condition, it->inner, it->candidate)
               ? choice.condition
               : NEST_NONE;
}

bool extremum_find(const struct nest *nest, const struct path *path, int outer,
                   struct extremum *extremum)
{
    const int result = without_copies(nest, path, nest_next_value(nest, outer));
    for (int inner = 0; inner < (int)nest->value_count; inner++) {
        if (!nest_is_header_phi(nest, inner) || nest_loop_of(nest, inner) != path->last_loop ||
            nest_first_value(nest, inner) != outer || nest_next_value(nest, inner) != result)
            continue;
        *extremum = (struct extremum){outer, inner, NEST_NONE, result};
        const int comparison = find_comparison(nest, path, extremum);
        return comparison != NEST_NONE && extremum->candidate != inner &&
               is_used_only_by(nest, path, outer, inner, inner) &&
               is_used_only_by(nest, path, inner, comparison, result) &&
               (comparison == result || is_used_only_by(nest, path, comparison, result, result)) &&
               is_used_only_by(nest, path, result, inner, outer);
    }
    return false;
}
