#include "plugins/common/nests/small_nests.h"

#include "plugins/common/fatal.h"
#include "plugins/common/nests/values.h"

/* NOLINTNEXTLINE(misc-no-recursion): a quotient's dividend has no quotient of the same loop */
static bool is_known_before(struct induction *induction, const struct polynomial *polynomial)
{
    bool all = !polynomial->is_invalid;
    for (unsigned at = 0, atom; all && (atom = polynomial_next_atom(polynomial, &at));) {
        if (atom >= ATOM_VALUE)
            all = induction->nest->values[atom - ATOM_VALUE].block == NEST_NONE;
        else
            all = atom > ATOM_QUOTIENT && atom < ATOM_EXTRA_LANES &&
                  is_known_before(induction,
                                  &induction_trips(induction, (int)atom - ATOM_QUOTIENT)->dividend);
    }
    return all;
}

/* The outer loop's trips, less `least`; or a number of the same sign. */
static struct polynomial trips_beyond(struct induction *induction, int64_t least)
{
    const struct trips *const trips = induction_trips(induction, 0);
    return induction_at_entry(
        induction, trips->divisor ? polynomial_plus(trips->dividend, (1 - least) * trips->divisor)
                                  : polynomial_plus(trips->count, -least));
}

bool small_nests_get_copy(struct lanes *lanes, const struct layout *layout,
                          const struct polynomial *worthwhile)
{
    struct induction *const induction = lanes->induction;
    /* If the inner loops' trips follow the outer counter, they are most at one of its ends. */
    const struct polynomial last_lane = polynomial_plus(induction_trips(induction, 0)->count, -1);
    const struct polynomial change = polynomial_coefficient(worthwhile, ATOM_LANE);
    const bool grows = change.count > 0 && (int64_t)change.terms[change.count - 1].coefficient > 0;
    const struct polynomial tests[] = {
        trips_beyond(induction, layout->narrow),
        induction_at_entry(induction,
                           polynomial_substitute(*worthwhile, ATOM_LANE,
                                                 grows ? last_lane : (struct polynomial){0}))};
    struct writer *const writer = or_exit(calloc(1, sizeof *writer));
    writer->lanes = lanes;
    writer->layout = layout;
    code_value any_negative = NULL;
    code_block before = NULL;
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        if (polynomial_is_constant(&tests[i]) || !is_known_before(induction, &tests[i]))
            continue;
        if (!before) {
            code_begin(induction->nest->place);
            code_continue_in(before = code_split_edge(induction->nest->entry,
                                                      induction->nest->blocks[0].original));
        }
        code_value number = writer_number(writer, &tests[i], 0);
        any_negative = any_negative ? code_compute(CODE_OR, any_negative, number) : number;
    }
    free(writer);
    if (!before)
        return false;
    nest_copy(induction->nest->blocks[0].original, before,
              code_compute(CODE_LESS, any_negative, code_number(0)));
    code_end();
    return true;
}
