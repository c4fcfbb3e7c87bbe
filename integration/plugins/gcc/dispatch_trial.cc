#include "integration/plugins/gcc/dispatch_trial.h"

#include "bversion.h"

// The vectoriser's own interface changes with each release.
#if BUILDING_GCC_MAJOR == 12

// clang-format off
#include "tree-scalar-evolution.h"
#include "tree-vectorizer.h"
// clang-format on

static bool uses_whole_wide_vectors(loop_vec_info plan)
{
    enum { AVX2_BYTES = 32 };
    for (data_reference *const access : LOOP_VINFO_DATAREFS(plan)) {
        auto *const statement = plan->lookup_dr(access)->stmt;
        if (STMT_VINFO_GATHER_SCATTER_P(statement) || STMT_VINFO_STRIDED_P(statement) ||
            STMT_VINFO_MEMORY_ACCESS_TYPE(statement) == VMAT_ELEMENTWISE)
            return false;
    }
    const HOST_WIDE_INT repeats = get_likely_max_loop_iterations_int(LOOP_VINFO_LOOP(plan));
    return known_eq(GET_MODE_SIZE(plan->vector_mode), +AVX2_BYTES) &&
           (repeats < 0 || (repeats + 1) / vect_vf_for_cost(plan) >= DISPATCH_LEAST_VECTORS);
}

static trial_result analyse_loop(class loop *scalar)
{
    vec_info_shared shared;
    loop_vec_info plan = vect_analyze_loop(scalar, &shared);
    trial_result result = TRIAL_NOTHING;
    if (plan && LOOP_VINFO_VECTORIZABLE_P(plan))
        result = uses_whole_wide_vectors(plan) ? TRIAL_WIDE : TRIAL_POOR;
    if (plan)
        for (loop_vec_info epilogue : plan->epilogue_vinfos)
            delete epilogue;
    delete plan;
    // The analysis may have assumed that the loop ends.
    if (loop_constraint_set_p(scalar, LOOP_C_FINITE))
        vect_free_loop_info_assumptions(scalar);
    return result;
}

trial_result dispatch_trial_run(class loop *scalar, tree version)
{
    // GCC takes its target from the declaration of the function that becomes the current one.
    tree original = cfun->decl;
    cfun->decl = version;
    set_cfun(cfun, true);
    cfun->decl = original;
    vect_slp_init();
    const trial_result result = analyse_loop(scalar);
    vect_slp_fini();
    set_cfun(cfun, true);
    return result;
}

#else

trial_result dispatch_trial_run(class loop *, tree)
{
    return TRIAL_NOTHING;
}

#endif
