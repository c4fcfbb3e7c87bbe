#include "plugins/gcc/nests/jam.h"

#include "plugins/gcc/code.h"
#include "plugins/gcc/dispatch/dispatch.h"
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/safety/floating_point.h"
#include "plugins/gcc/safety/ordinary.h"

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
        candidates->safe_push({to_code<code_block>(it->header), parent, false, 0});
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

// Of the current function.
choices jam_wanted;
jam_result jam_outcome;

jam_request request_for(vec<jam_candidate> *candidates)
{
    if (POINTER_SIZE == 64 && BITS_PER_WORD == 64)
        add_candidates(current_loops->tree_root, NEST_NONE, candidates);
    return {candidates->address(), candidates->length(), &jam_wanted, vector_bytes()};
}

bool gains_from_wider_vectors()
{
    auto_vec<jam_candidate> candidates;
    const jam_request request = request_for(&candidates);
    return jam_choose(&request);
}

bool jam_nests(const choices &wanted)
{
    jam_wanted = wanted;
    // If the AVX2 version has the jammed loops, the few processors without AVX2 do without them.
    if (dispatch_keep_if(gains_from_wider_vectors) && !floating_point_is_undecided())
        return true;
    auto_vec<jam_candidate> candidates;
    const jam_request request = request_for(&candidates);
    jam_choose(&request);
    for (const jam_candidate &it : candidates)
        // GCC vectorises an outer loop whenever it can, and then does not look at the inner one.
        if (!it.is_chosen && jam_is_around_dot_product(it.header))
            block_of(it.header)->loop_father->dont_vectorize = true;
    jam_outcome = jam_apply(&request);
    return jam_outcome.is_jammed;
}

const own_pass jam_pass(KNOB_JAM, ir_kind::gimple, "pre", [] {
    return !jam_is_placed_by_order(&own_passes_decision()) && jam_nests(own_passes_decision());
});

class jam_step : public gimple_opt_pass
{
  public:
    explicit jam_step(size_t pass)
        : gimple_opt_pass({GIMPLE_PASS, "*mlcc_jam", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0,
                           0, 0, TODO_update_ssa},
                          g),
          pass(pass)
    {
    }

    unsigned execute(function *) override
    {
        if (!jam_outcome.is_jammed && function_is_ordinary())
            jam_nests(jam_choices_for_step(&own_passes_decision(), pass));
        return 0;
    }

  private:
    const size_t pass;
};

} // namespace

opt_pass *jam_make_step(size_t pass)
{
    return new jam_step(pass);
}

const char *jam_end(choices *applied)
{
    const bool is_jammed = std::exchange(jam_outcome.is_jammed, false);
    if (!std::exchange(jam_outcome.is_tiled, false))
        applied->of[KNOB_TILE] = 0;
    if (!is_jammed)
        applied->of[KNOB_JAM_WIDTH] = 0;
    applied->networks[POLICY_NEST] = {};
    return is_jammed && job.traces ? jam_outcome.trace : nullptr;
}

void nest_copy(code_block header, code_block, code_value condition)
{
    const profile_probability likely = profile_probability::likely();
    tree is_large = build2(EQ_EXPR, boolean_type_node, tree_of(condition), boolean_false_node);
    loop_optimizer_init(LOOPS_NORMAL);
    initialize_original_copy_tables();
    loop_version(block_of(header)->loop_father, is_large, nullptr, likely, likely.invert(), likely,
                 likely.invert(), true);
    free_original_copy_tables();
    update_ssa(TODO_update_ssa);
    loop_optimizer_finalize();
}
