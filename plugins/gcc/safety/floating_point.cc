#include "plugins/gcc/safety/floating_point.h"

#include "plugins/gcc/apply.h"
#include "plugins/gcc/dispatch/dispatch.h"
#include "plugins/gcc/order/order.h"
#include "plugins/gcc/safety/constants.h"
#include "plugins/gcc/safety/fusing.h"
#include "plugins/gcc/safety/long_loops.h"
#include "plugins/gcc/safety/narrowing.h"
#include "plugins/gcc/safety/opaque_math.h"
#include "plugins/gcc/safety/plain_math.h"
#include "plugins/gcc/symbols.h"

namespace
{

#define ROUNDING_NARROWED ROUNDING_REASON("GCC could lose a rounding to float in a vector")

const char relaxed_attribute[] = "mlcc relaxed";

// What some function bodies do in floating point.
struct operations : float_operations {
    operations() : float_operations()
    {
    }

    bool as_if_opaque = false;    // set by the caller, to leave out the calls that could be made so
    auto_vec<gimple *> rewritten; // calls that are hazards whatever their operands are
    const char *wide_hazard = nullptr; // a hazard that is no single statement's
    auto_vec<gimple *> foldable;       // hazards if their operands become constants
    // These are counted only where the processor has fused multiply-add.
    bool multiplies = false, adds = false, subtracts = false, contracts = false;
    bool irregular = false; // some product fails fusing_is_elementwise()
    auto_vec<gassign *> products;
};

// The decision of the current function, if some of it waits for the loop passes or for RTL.
struct {
    choices *wanted;
    const char **note;
    const char *hazard; // why choices wait for the loop passes, or null if none does
} postponed;

bool is_relaxed()
{
    return in_lto_p ? attribute_find(cfun->decl, relaxed_attribute) != nullptr : job.relaxed;
}

// The type of one part of a complex number or a vector.
tree scalar_type(tree type)
{
    return SCALAR_FLOAT_TYPE_P(type) ? type : TREE_TYPE(type);
}

void read_arithmetic(gassign *assignment, operations *found)
{
    const tree_code code = gimple_assign_rhs_code(assignment);
    tree type = TREE_TYPE(gimple_assign_lhs(assignment));
    const bool product = code == MULT_EXPR || code == RDIV_EXPR;
    const bool complex_product = product && TREE_CODE(type) == COMPLEX_TYPE;
    // GCC folds these with a single rounding, and runs them as several operations.
    if (complex_product || (gimple_num_ops(assignment) == 3 && MODE_COMPOSITE_P(TYPE_MODE(type))))
        found->foldable.safe_push(assignment);

    if (!direct_internal_fn_supported_p(IFN_FMA, scalar_type(type), OPTIMIZE_FOR_BOTH))
        return;
    found->contracts |= flag_fp_contract_mode == FP_CONTRACT_FAST;
    found->multiplies |= code == MULT_EXPR || complex_product;
    found->adds |= code == PLUS_EXPR || complex_product;
    found->subtracts |= code == MINUS_EXPR || code == NEGATE_EXPR || complex_product;
    if (code == MULT_EXPR)
        found->products.safe_push(assignment);
    found->irregular |=
        complex_product || (code == MULT_EXPR && !fusing_is_elementwise(assignment));
}

bool is_nonzero_literal(tree value)
{
    return TREE_CODE(value) == REAL_CST && !real_zerop(value);
}

void read_call(gcall *call, operations *found)
{
    const math_kind kind =
        found->as_if_opaque && opaque_math_covers(call) ? MATH_OTHER : math_kind_of_call(call);
    tree callee = gimple_call_fndecl(call);
    const bool picks_a_zero = kind == MATH_MIN_MAX && gimple_call_num_args(call) == 2 &&
                              !is_nonzero_literal(gimple_call_arg(call, 0)) &&
                              !is_nonzero_literal(gimple_call_arg(call, 1));
    if (picks_a_zero || kind == MATH_POWI || kind == MATH_SINCOS)
        found->rewritten.safe_push(call);
    found->sine |= kind == MATH_SIN || kind == MATH_SINCOS;
    found->cosine |= kind == MATH_COS || kind == MATH_SINCOS;
    // With -frounding-math any call may set the mode, yet GCC moves arithmetic across calls.
    found->sets_mode |=
        kind == MATH_ENVIRONMENT || (flag_rounding_math && !gimple_call_internal_p(call) &&
                                     !(callee && fndecl_built_in_p(callee)));
    // pow(x, 2) becomes a product.
    if (kind == MATH_POW &&
        direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_BOTH))
        found->multiplies = found->irregular = true;
    if (kind == MATH_POWI)
        found->hazard = ROUNDING_POWER;
    else if (kind == MATH_MIN_MAX && gimple_call_num_args(call) == 2)
        found->hazard = picks_a_zero ? ROUNDING_MIN_MAX : found->hazard;
    else if (kind != MATH_OTHER && kind != MATH_ENVIRONMENT)
        found->foldable.safe_push(call);
    if (callee && FLOAT_TYPE_P(gimple_call_return_type(call)) &&
        lookup_attribute("omp declare simd", DECL_ATTRIBUTES(callee)))
        found->wide_hazard = found->hazard = ROUNDING_SIMD;
}

// Adds the operations of the current function.
void read_function(operations *found)
{
    bool computes = false;
    for_each_statement(cfun, [&](gimple *statement) {
        tree result = gimple_get_lhs(statement);
        const bool makes_float = result && FLOAT_TYPE_P(TREE_TYPE(result)) &&
                                 gimple_code(statement) != GIMPLE_PHI &&
                                 !gimple_assign_single_p(statement);
        computes |= makes_float;
        if (gcall *const call = dyn_cast<gcall *>(statement))
            read_call(call, found);
        else if (makes_float)
            read_arithmetic(as_a<gassign *>(statement), found);
        if (makes_float && TYPE_PRECISION(scalar_type(TREE_TYPE(result))) < 32)
            found->wide_hazard = found->hazard = ROUNDING_PRECISION;
    });
    found->computes |= computes;
    if (!computes)
        return;
    const flt_eval_method precision = targetm.c.excess_precision(EXCESS_PRECISION_TYPE_IMPLICIT);
    if (precision != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT &&
        precision != FLT_EVAL_METHOD_PROMOTE_TO_FLOAT16)
        found->ineligible_reason = ROUNDING_PRECISION;
    if (flag_unsafe_math_optimizations || flag_associative_math || flag_reciprocal_math ||
        flag_finite_math_only || !flag_signed_zeros)
        found->ineligible_reason = ROUNDING_FAST_MATH;
    if (cfun->has_simduid_loops)
        found->wide_hazard = found->hazard = ROUNDING_SIMD;
}

// Why the statement's result could change if its operands became constants, or null.
const char *folding_hazard(const gimple *statement, possible_constants *constants)
{
    if (is_gimple_assign(statement))
        return constants->contains(gimple_assign_rhs1(statement)) &&
                       constants->contains(gimple_assign_rhs2(statement))
                   ? ROUNDING_FOLDED
                   : nullptr;
    bool all_constant = true;
    for (unsigned i = 0; i < gimple_call_num_args(statement); i++) {
        tree argument = gimple_call_arg(statement, i);
        const bool constant = constants->contains(argument);
        if (constant && math_kind_of_call(statement) == MATH_POW && !CONSTANT_CLASS_P(argument))
            return ROUNDING_POWER;
        all_constant &= constant;
    }
    return all_constant ? ROUNDING_LIBM : nullptr;
}

// Why the GIMPLE passes must run as in the plain build, apart from fusing; or null.
const char *hazard_in(const operations &found, const vec<function *> &bodies, inlining_reach reach)
{
    if (found.hazard)
        return found.hazard;
    if (found.sine && found.cosine)
        return ROUNDING_SINCOS;
    if (found.foldable.is_empty())
        return nullptr;
    possible_constants constants(bodies, reach);
    for (const gimple *const statement : found.foldable)
        if (const char *const reason = folding_hazard(statement, &constants))
            return reason;
    return nullptr;
}

// Even with -ffp-contract=off, the vectoriser fuses products that are added in one lane and
// subtracted in the next.
bool may_fuse(const operations &found, inlining_reach reach)
{
    if (reach == REACH_PROGRAM)
        return found.multiplies || (found.contracts && (found.adds || found.subtracts));
    return found.multiplies &&
           (found.contracts ? found.adds || found.subtracts : found.adds && found.subtracts);
}

bool acts_on_rtl(size_t knob)
{
    return knobs[knob].phase == PHASE_BACK_END;
}

// The unlimited cost model is left out: it vectorises single operations of straight-line code.
bool only_vectorises_loops(size_t knob, uint8_t choice)
{
    const char *const option = knobs[knob].options[choice - 1];
    return strcmp(option, "-fvect-cost-model=dynamic") == 0 ||
           strcmp(option, "-fvect-cost-model=cheap") == 0;
}

bool may_join_at_loop_passes(size_t knob, uint8_t choice)
{
    return only_vectorises_loops(knob, choice) ||
           (choice == 1 && knob_has(knob, KNOB_KEEPS_ITERATIONS));
}

// Whether the only hazards are calls of math functions. The scalar passes fold and rewrite those.
bool has_only_call_hazards(const operations &found)
{
    for (const gimple *const statement : found.foldable)
        if (!is_gimple_call(statement))
            return false;
    return !found.hazard && !may_fuse(found, REACH_FUNCTION);
}

// Whether no later pass can fold the call. One varying argument is enough, except for pow().
bool stays_a_call(const gimple *call, const long_loops &loops, possible_constants *constants)
{
    bool any = false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        if (loops.vary(call, argument))
            any = true;
        else if (math_kind_of_call(call) == MATH_POW && !CONSTANT_CLASS_P(argument) &&
                 constants->contains(argument))
            return false;
    }
    return any;
}

// Predictive commoning unrolls an innermost loop in which two accesses share a value, and leaves a
// short loop for the last iterations. A loop may become innermost when those in it are unrolled.
bool may_be_commoned(const class loop *around)
{
    for (const class loop *inner = around->inner; inner; inner = inner->next)
        if (inner->unroll == 1)
            return false;
    unsigned accesses = 0;
    for_each_statement(cfun, [&](const gimple *statement) {
        if (gimple_bb(statement)->loop_father == around && is_gimple_assign(statement))
            accesses += gimple_assign_load_p(statement) + gimple_store_p(statement);
    });
    return around->inner || accesses > 1;
}

// Whether every math call that the scalar passes have left is sure to stay a call. For that, it may
// take a choice out of `wanted`.
bool protect_remaining_calls(choices *wanted)
{
    const long_loops loops;
    operations found;
    read_function(&found);
    auto_vec<function *> bodies;
    bodies.safe_push(cfun);
    possible_constants constants(bodies, REACH_FUNCTION);
    auto_vec<const gimple *> calls;
    for (const gimple *const statement : found.foldable) {
        if (!folding_hazard(statement, &constants))
            continue;
        if (!is_gimple_call(statement) || !stays_a_call(statement, loops, &constants))
            return false;
        calls.safe_push(statement);
    }
    for (const gimple *const call : calls)
        loops.keep_rolled(call);
    for (const gimple *const call : calls)
        if (may_be_commoned(gimple_bb(call)->loop_father))
            wanted->of[KNOB_PREDICTIVE_COMMONING] = 0;
    return true;
}

// Applies the postponed choices of one phase, or drops them.
void settle_postponed(bool on_rtl, bool applies)
{
    choices due = {};
    for (size_t knob = 0; applies && knob < KNOB_COUNT; knob++)
        due.of[knob] = acts_on_rtl(knob) == on_rtl ? postponed.wanted->of[knob] : 0;
    options_apply(&due);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (acts_on_rtl(knob) == on_rtl && !knob_has(knob, KNOB_MAKES_NO_CONSTANT))
            postponed.wanted->of[knob] = due.of[knob];
}

const pass_data loop_options_pass_data = {
    GIMPLE_PASS, "*mlcc_loop_options", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0};

// Up to here the function has been compiled as in the plain build, so it has folded the same calls.
class loop_options_pass : public gimple_opt_pass
{
  public:
    loop_options_pass() : gimple_opt_pass(loop_options_pass_data, g)
    {
    }

    bool gate(function *) override
    {
        return floating_point_is_undecided();
    }

    unsigned execute(function *) override
    {
        const bool safe = protect_remaining_calls(postponed.wanted);
        settle_postponed(false, safe);
        if (!safe) {
            *postponed.note = postponed.hazard;
            dispatch_cancel();
        } else if (postponed.wanted->of[KNOB_PEEL_INNER_LOOPS]) {
            // The pass that this option steers has already run without it.
            order_run_passes({"cunrolli", "forwprop", "dce"});
            current_pass = this;
        }
        return 0;
    }
};

// The operations of all the unit's functions.
class unit_operations
{
  public:
    explicit unit_operations(bool as_if_opaque)
    {
        found.as_if_opaque = as_if_opaque;
        cgraph_node *node;
        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
            bodies.safe_push(node->get_fun());
            push_cfun(bodies.last());
            read_function(&found);
            pop_cfun();
            ends.safe_push({found.foldable.length(), found.rewritten.length()});
        }
    }

    const char *hazard(inlining_reach reach) const
    {
        if (const char *const ineligible_reason = float_ineligible_reason(&found, reach))
            return ineligible_reason;
        return may_fuse(found, reach) ? ROUNDING_FUSED : hazard_in(found, bodies, reach);
    }

    rounding_hazards hazards() const
    {
        return {hazard(REACH_UNIT), hazard(REACH_PROGRAM)};
    }

    // The same if the functions of report_hazardous() are compiled as in the plain build.
    rounding_hazards hazards_of_the_rest() const
    {
        const bool is_local = !float_ineligible_reason(&found, REACH_UNIT) &&
                              !may_fuse(found, REACH_UNIT) && !found.wide_hazard;
        return {is_local ? nullptr : hazard(REACH_UNIT), hazard(REACH_PROGRAM)};
    }

    void report_hazardous() const
    {
        possible_constants constants(bodies, REACH_UNIT);
        for (unsigned i = 0, next = 0; i < bodies.length(); i++) {
            bool has_hazard = ends[i].rewritten > (i > 0 ? ends[i - 1].rewritten : 0);
            for (; next < ends[i].foldable; next++)
                has_hazard = has_hazard || folding_hazard(found.foldable[next], &constants);
            if (has_hazard)
                plain_math_report_hazardous(bodies[i]->decl);
        }
    }

  private:
    struct lengths {
        unsigned foldable, rewritten;
    };

    auto_vec<function *> bodies;
    auto_vec<lengths> ends; // of the lists, after each body
    operations found;
};

void before_pass(void *data, void *)
{
    const char *const name = static_cast<const opt_pass *>(data)->name;
    if (postponed.wanted && name && strcmp(name, "expand") == 0) {
        settle_postponed(true, true);
        postponed = {};
    } else if (name && strcmp(name, "opt_local_passes") == 0) {
        if (job_needs_rounding())
            report_rounding(unit_operations(false).hazards(),
                            unit_operations(true).hazards_of_the_rest());
        if (job.compares_math && !job.has_opaque_math)
            unit_operations(true).report_hazardous();
        plain_math_choose();
        if (job.has_opaque_math)
            opaque_math_apply(plain_math_keeps);
    }
}

} // namespace

void floating_point_register(const char *plugin_name)
{
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, before_pass, nullptr);
    register_pass_info place = {new loop_options_pass, "fix_loops", 1, PASS_POS_INSERT_BEFORE};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}

void floating_point_carry_to_link(tree function)
{
    if (job.relaxed)
        attribute_add(function, relaxed_attribute);
}

const char *floating_point_unit_hazard(inlining_reach reach)
{
    return unit_operations(false).hazard(reach);
}

const char *floating_point_ineligible_reason()
{
    operations found;
    if (!is_relaxed())
        read_function(&found);
    return float_ineligible_reason(&found, REACH_FUNCTION);
}

bool floating_point_has_operations()
{
    operations found;
    read_function(&found);
    return found.hazard || !found.foldable.is_empty() || may_fuse(found, REACH_FUNCTION);
}

void floating_point_apply(choices *wanted, const char **note)
{
    operations found;
    if (!is_relaxed())
        read_function(&found);
    if (found.computes && !found.hazard && narrowing_may_be_lost())
        found.hazard = ROUNDING_NARROWED;
    auto_vec<function *> bodies;
    bodies.safe_push(cfun);
    const char *const hazard = hazard_in(found, bodies, REACH_FUNCTION);
    const bool fuses = may_fuse(found, REACH_FUNCTION);
    if (!hazard && !fuses) {
        options_apply(wanted);
        return;
    }
    const choices asked = *wanted;
    const bool may_vectorise =
        !hazard && !found.irregular && fusing_survives_vectorising(found.products, bodies);
    const bool may_join = hazard && has_only_call_hazards(found);
    bool joins = false;
    choices early = {};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (!wanted->of[knob] || acts_on_rtl(knob) ||
            (!fuses && knob_has(knob, KNOB_MAKES_NO_CONSTANT)))
            continue;
        if (may_join && may_join_at_loop_passes(knob, wanted->of[knob])) {
            joins = true;
            continue;
        }
        if (may_vectorise && only_vectorises_loops(knob, wanted->of[knob]))
            early.of[knob] = wanted->of[knob];
        wanted->of[knob] = 0;
    }
    options_apply(&early);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        wanted->of[knob] |= early.of[knob];
    wanted->order = {};
    wanted->networks[POLICY_ORDER] = {};
    postponed = {wanted, note, joins ? hazard : nullptr};
    if (memcmp(&asked, wanted, sizeof asked) != 0)
        *note = hazard ? hazard : ROUNDING_FUSED;
}

bool floating_point_is_undecided()
{
    return postponed.wanted && postponed.hazard;
}

void floating_point_resume(choices *wanted, const char **note)
{
    operations found;
    if (!is_relaxed())
        read_function(&found);
    auto_vec<function *> bodies;
    bodies.safe_push(cfun);
    if (const char *const hazard = hazard_in(found, bodies, REACH_FUNCTION))
        postponed = {wanted, note, hazard};
}
