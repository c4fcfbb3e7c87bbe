#include "plugins/gcc/inlining/added_inlining.h"

#include "plugins/gcc/inlining/inlining.h"
#include "plugins/gcc/safety/wipes.h"

// clang-format off
#include "tree-inline.h"
#include "sreal.h"
// clang-format on

namespace
{

// By how much the user's options let one inlined call grow its caller, in GCC's units.
struct {
    int declared_inline, other;
} plain_limits;

// By how much the function is over the limit, or under it if that is negative.
int size_over_plain_limit(tree function)
{
    const int size_of_call = 2 + list_length(DECL_ARGUMENTS(function));
    const int limit =
        DECL_DECLARED_INLINE_P(function) ? plain_limits.declared_inline : plain_limits.other;
    return estimate_num_insns_fn(function, &eni_size_weights) - size_of_call - limit;
}

bool plain_build_inlines(cgraph_node *node)
{
    // The plain build inlines nothing from one file into another, nor what can be interposed.
    if ((job_adds_lto() || job_binds_locally()) && TREE_PUBLIC(node->decl) &&
        !DECL_COMDAT(node->decl) && !DECL_EXTERNAL(node->decl))
        return false;
    const bool is_called_once = node->local_p() && node->callers && !node->callers->next_caller;
    return is_called_once || size_over_plain_limit(node->decl) <= 0;
}

// Unless it is inlined, a function that is `inline` in C's sense may be defined nowhere. The check
// in inlining.cc covers that only for raised limits.
bool must_stay_inlinable(cgraph_node *node)
{
    for (const cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (lookup_attribute("flatten", DECL_ATTRIBUTES(call->caller->decl)))
            return true;
    return DECL_DISREGARD_INLINE_LIMITS(node->decl) ||
           (DECL_EXTERNAL(node->decl) && !lang_GNU_CXX() && !inlining_is_raised());
}

template <typename Test> bool has_local_in_memory(function *body, Test test)
{
    unsigned i;
    tree variable;
    FOR_EACH_LOCAL_DECL (body, i, variable)
        if (VAR_P(variable) && !is_global_var(variable) && !is_gimple_reg(variable) &&
            test(variable))
            return true;
    return false;
}

bool has_buffer(function *body)
{
    return has_local_in_memory(body, [](tree variable) {
        return int_size_in_bytes(TREE_TYPE(variable)) >= LEAST_BUFFER_BYTES;
    });
}

// Its frame has a variable size, or is realigned. The plain build may or may not pass that on to a
// caller, whose unwind tables could then be wrong; see dispatch_x86_target().
bool has_unusual_frame(function *body)
{
    return body->calls_alloca || has_local_in_memory(body, [](tree variable) {
               return DECL_ALIGN(variable) > PREFERRED_STACK_BOUNDARY;
           });
}

// A function that the plain build inlines gives its buffers to its callers.
void keep_buffers_out_of_callers()
{
    auto_vec<cgraph_node *> pending;
    hash_set<cgraph_node *> holders;
    const auto add = [&](cgraph_node *node) {
        if (node->has_gimple_body_p() && !holders.add(node))
            pending.safe_push(node);
    };
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (has_buffer(node->get_fun()) || has_unusual_frame(node->get_fun()))
            add(node);
    while (!pending.is_empty()) {
        node = pending.pop();
        if ((!plain_build_inlines(node) || has_unusual_frame(node->get_fun())) &&
            !must_stay_inlinable(node))
            DECL_UNINLINABLE(node->decl) = true;
        if (!DECL_UNINLINABLE(node->decl))
            for (cgraph_edge *call : node->collect_callers())
                add(call->caller);
    }
}

// How often a call of its function runs the loop's body. With no counts, a single loop is taken to
// be short, and a nest to be as long as it can be.
double iterations_per_call(function *body, const class loop *innermost)
{
    const profile_count calls = ENTRY_BLOCK_PTR_FOR_FN(body)->count;
    if (profile_status_for_fn(body) == PROFILE_READ && calls.nonzero_p())
        return innermost->header->count.to_sreal_scale(calls).to_double();
    if (loop_depth(innermost) < 2)
        return 1;
    double product = 1;
    for (const class loop *it = innermost; loop_outer(it); it = loop_outer(it))
        product *= it->any_upper_bound && wi::fits_uhwi_p(it->nb_iterations_upper_bound)
                       ? static_cast<double>(it->nb_iterations_upper_bound.to_uhwi()) + 1
                       : INT_MAX;
    return product;
}

bool has_long_kernel(cgraph_node *node)
{
    enum { LEAST_ITERATIONS = 256 };
    function *const body = node->get_fun();
    if (!loops_for_fn(body))
        return false;
    hash_set<const class loop *> with_calls;
    for (const cgraph_edge *first : {node->callees, node->indirect_calls})
        for (const cgraph_edge *call = first; call; call = call->next_callee)
            with_calls.add(gimple_bb(call->call_stmt)->loop_father);
    for (const class loop *it : loops_list(body, LI_ONLY_INNERMOST))
        if (!with_calls.contains(it) && iterations_per_call(body, it) >= LEAST_ITERATIONS)
            return true;
    return false;
}

// At the link, inlined code gets its caller's decision, which was made without it. A function with
// a long kernel would lose its AVX2 version and its jammed loops, and save only a call.
void keep_kernels_out_of_callers()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (!plain_build_inlines(node) && !must_stay_inlinable(node) && has_long_kernel(node))
            DECL_UNINLINABLE(node->decl) = true;
}

bool is_in_standard_library(tree function)
{
    const char *outermost = "";
    for (tree at = function; at && TREE_CODE(at) != BLOCK; at = get_containing_scope(at))
        if (TREE_CODE(at) == NAMESPACE_DECL && DECL_NAME(at) &&
            DECL_NAME(at) != get_identifier("::"))
            outermost = IDENTIFIER_POINTER(DECL_NAME(at));
    return strcmp(outermost, "std") == 0 || startswith(outermost, "__");
}

// Another file may use an instance of a template that it has only seen declared. One in the source
// itself is kept in any case, and one from a header if the plain build may keep a call to it. The
// standard library's headers give every file the definition.
bool may_be_used_elsewhere(tree function, bool is_simplified)
{
    if (!TREE_PUBLIC(function) || !DECL_COMDAT(function) || DECL_EXTERNAL(function) ||
        DECL_DISREGARD_INLINE_LIMITS(function))
        return false;
    const char *const file = DECL_SOURCE_FILE(function);
    const bool is_in_source = file && strcmp(file, main_input_filename) == 0;
    if (!is_simplified)
        return is_in_source && !DECL_DECLARED_INLINE_P(function);
    return is_in_source ||
           (!(DECL_IN_SYSTEM_HEADER(function) && is_in_standard_library(function)) &&
            size_over_plain_limit(function) > 0);
}

void keep_instances(bool are_simplified)
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        // With this second flag, the link may still drop an instance that nothing uses.
        const bool is_kept = may_be_used_elsewhere(node->decl, are_simplified);
        node->force_output |= is_kept && !job_adds_lto();
        node->forced_by_abi |= is_kept && job_adds_lto();
    }
}

void keep_wipes()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (!gimple_in_ssa_p(node->get_fun()))
            continue;
        push_cfun(node->get_fun());
        wipes_add_barriers();
        pop_cfun();
    }
}

// The second of these passes follows early inlining and the reading of a profile, whose flow graphs
// a barrier would change. It runs again when all inlining is over.
void before_inliners(void *pass, void *)
{
    static bool done;
    const char *const name = static_cast<const opt_pass *>(pass)->name;
    if (done || !name || seen_error() || !(inlining_is_raised() || job_changes_inlining()))
        return;
    if (strcmp(name, "opt_local_passes") == 0)
        keep_instances(false);
    if (strcmp(name, "free-fnsummary") != 0)
        return;
    done = true;
    if (job_adds_lto() && !optimize_size)
        keep_kernels_out_of_callers();
    keep_buffers_out_of_callers();
    keep_instances(true);
    if (!job.has_no_secrets)
        keep_wipes();
}

} // namespace

void added_inlining_register(const char *plugin_name)
{
    if (!optimize_size)
        plain_limits = {param_max_inline_insns_single,
                        optimize >= 2 ? param_max_inline_insns_auto : 0};
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, before_inliners, nullptr);
}
