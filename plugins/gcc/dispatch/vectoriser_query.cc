#include "plugins/gcc/dispatch/vectoriser_query.h"

#include "plugins/gcc/versions.h"

static bool uses_whole_wide_vectors(loop_vec_info plan)
{
    enum { AVX2_BYTES = 32 };
    for (data_reference *const access : LOOP_VINFO_DATAREFS(plan))
        if (vector_access_is_in_pieces(plan->lookup_dr(access)->stmt))
            return false;
    const HOST_WIDE_INT repeats = get_likely_max_loop_iterations_int(LOOP_VINFO_LOOP(plan));
    return known_eq(GET_MODE_SIZE(plan->vector_mode), +AVX2_BYTES) &&
           (repeats < 0 || (repeats + 1) / vect_vf_for_cost(plan) >= DISPATCH_LEAST_VECTORS);
}

static trial_result analyse_loop(class loop *scalar)
{
    vec_info_shared shared;
    loop_vec_info plan = vector_plan_make(scalar, &shared);
    trial_result result = TRIAL_NOTHING;
    if (plan && LOOP_VINFO_VECTORIZABLE_P(plan))
        result = uses_whole_wide_vectors(plan) ? TRIAL_WIDE : TRIAL_POOR;
    vector_plan_delete(plan);
    // The analysis may have assumed that the loop ends.
    if (loop_constraint_set_p(scalar, LOOP_C_FINITE))
        vect_free_loop_info_assumptions(scalar);
    return result;
}

// GCC takes its target from the declaration of the function that becomes the current one.
target_of_version::target_of_version(tree version)
{
    tree original = cfun->decl;
    cfun->decl = version;
    set_cfun(cfun, true);
    cfun->decl = original;
}

target_of_version::~target_of_version()
{
    set_cfun(cfun, true);
}

trial_result dispatch_trial_run(class loop *scalar, tree version)
{
    const target_of_version with_avx2(version);
    vect_slp_init();
    const trial_result result = analyse_loop(scalar);
    vect_slp_fini();
    return result;
}
