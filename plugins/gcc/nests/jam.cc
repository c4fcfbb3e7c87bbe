// Runs plugins/common/nests/jam.h when GCC has moved invariants out of loops, and before it
// makes their iterations depend on each other by reusing loads.
#include "plugins/gcc/code.h"
#include "plugins/gcc/dispatch/dispatch.h"
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/safety/floating_point.h"

// clang-format off
#include "predict.h"
#include "cfgloopmanip.h"
// clang-format on

extern "C" {
#include "plugins/common/nests/jam.h"
}

namespace
{

// NOLINTNEXTLINE(misc-no-recursion): it follows the nesting of loops
void add_candidates(class loop *around, int parent, vec<jam_candidate> *candidates)
{
    for (class loop *it = around->inner; it; it = it->next) {
        if (!it->inner || !optimize_loop_nest_for_speed_p(it))
            continue;
        candidates->safe_push({to_code<nest_source>(it), parent, false, 0});
        add_candidates(it, static_cast<int>(candidates->length()) - 1, candidates);
    }
}

unsigned vector_bytes()
{
    enum { WIDEST = 32 };
    const machine_mode mode = targetm.vectorize.preferred_simd_mode(SFmode);
    unsigned short bytes;
    return flag_tree_loop_vectorize && VECTOR_MODE_P(mode) &&
                   GET_MODE_SIZE(mode).is_constant(&bytes)
               ? MIN(bytes, +WIDEST)
               : 0;
}

jam_outlook choose_nests(vec<jam_candidate> *candidates)
{
    if (POINTER_SIZE == 64 && BITS_PER_WORD == 64)
        add_candidates(current_loops->tree_root, NEST_NONE, candidates);
    return jam_choose(candidates->address(), candidates->length(), &own_passes_decision(),
                      vector_bytes());
}

bool gains_from_wider_vectors()
{
    auto_vec<jam_candidate> candidates;
    return choose_nests(&candidates).gains_from_wider_vectors;
}

bool jam_nests()
{
    // If the AVX2 version has the jammed loops, the few processors without AVX2 do without them.
    if (dispatch_keep_if(gains_from_wider_vectors) && !floating_point_is_undecided())
        return true;
    auto_vec<jam_candidate> candidates;
    choose_nests(&candidates);
    bool any = false;
    for (const jam_candidate &it : candidates)
        // GCC vectorises an outer loop whenever it can, and then does not look at the inner one.
        if (!it.is_chosen && jam_is_around_dot_product(it.loop))
            loop_of(it.loop)->dont_vectorize = true;
    for (const jam_candidate &it : candidates)
        any |= it.is_chosen && jam_apply(it.loop, &own_passes_decision(), vector_bytes());
    return any;
}

const own_pass jam_pass(KNOB_JAM, ir_kind::gimple, "pre", jam_nests);

} // namespace

void nest_copy(nest_source loop, code_block, code_value condition)
{
    const profile_probability likely = profile_probability::likely();
    tree is_large = build2(EQ_EXPR, boolean_type_node, tree_of(condition), boolean_false_node);
    loop_optimizer_init(LOOPS_NORMAL);
    initialize_original_copy_tables();
    loop_version(loop_of(loop), is_large, nullptr, likely, likely.invert(), likely, likely.invert(),
                 true);
    free_original_copy_tables();
    update_ssa(TODO_update_ssa);
    loop_optimizer_finalize();
}
