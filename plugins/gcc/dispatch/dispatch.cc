#include "plugins/gcc/dispatch/dispatch.h"

#include "plugins/gcc/dispatch/gain.h"
#include "plugins/gcc/dispatch/limits.h"
#include "plugins/gcc/dispatch/vectoriser_query.h"
#include "plugins/gcc/dispatch/x86.h"
#include "plugins/gcc/symbols.h"

namespace
{

// The AVX2 version of the function whose passes are running.
struct {
    cgraph_node *node; // null if there is none
    bool pays;
    inherited_decision decision;
} candidate;

// The versions that wait to be compiled, by their DECL_UID.
hash_map<int_hash<unsigned, 0>, inherited_decision> *queued_versions;
bool compiling_version;

// A pass that calls `act` on a function that has a candidate.
template <typename kind> class candidate_pass : public kind
{
  public:
    candidate_pass(opt_pass_type pass_type, void (*to_do)())
        : kind({pass_type, "*mlcc_dispatch", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0}, g), act(to_do)
    {
    }

    bool gate(function *) override
    {
        return candidate.node != nullptr;
    }

    unsigned execute(function *) override
    {
        act();
        return 0;
    }

  private:
    void (*act)();
};

void try_candidate()
{
    if (!candidate.pays)
        dispatch_gain_try_loops(candidate.node->decl);
}

void judge_candidate()
{
    candidate.pays = candidate.pays || dispatch_gain_pays();
}

void insert_jump()
{
    if (candidate.pays)
        dispatch_x86_insert_jump(candidate.node->decl);
}

decltype(targetm.gen_prologue) stock_prologue;

// GCC works out a frame's size as it makes the prologue, and reports it and the function's calls in
// the same pass. The test of the processor is over before the frame is made, so the larger of the
// two counts.
rtx_insn *prologue_after_test()
{
    rtx_insn *const prologue = stock_prologue();
    if (candidate.pays && flag_stack_usage_info)
        current_function_static_stack_size =
            MAX(current_function_static_stack_size, dispatch_x86_test_stack());
    if (candidate.pays && flag_callgraph_info)
        record_final_call(candidate.node->decl, DECL_SOURCE_LOCATION(cfun->decl));
    return prologue;
}

// Under the function's own name, a debugger would stop in both for one call.
void name_for_debuggers(tree version)
{
    DECL_NAME(version) = get_identifier(
        ACONCAT((IDENTIFIER_POINTER(DECL_NAME(cfun->decl)), "." DISPATCH_SUFFIX, nullptr)));
    DECL_ABSTRACT_ORIGIN(version) = NULL_TREE;
    char *const symbol =
        dispatch_symbol(symbol_of(cfun->decl), debug_info_level > DINFO_LEVEL_NONE);
    symtab->change_decl_assembler_name(version, get_identifier(symbol));
    free(symbol);
}

void finish_unit(void *, void *)
{
    if (queued_versions)
        dispatch_x86_write_detector();
}

decltype(targetm.vectorize.builtin_gather) stock_gather;

// On many processors with AVX2, a gather is slower than the loads that it replaces.
tree gather_outside_versions(const_tree vector_type, const_tree index_type, int scale)
{
    return compiling_version ? NULL_TREE : stock_gather(vector_type, index_type, scale);
}

// GCC leaves out the vzeroupper before a call if it knows that the callee keeps some vector
// register. The callee's SSE instructions would then be slow.
tree options_without_ipa_ra()
{
    gcc_options options = global_options;
    options.x_flag_ipa_ra = 0;
    return build_optimization_node(&options, &global_options_set);
}

void queue_candidate(cgraph_node *original)
{
    cgraph_node *const version = candidate.node;
    // GCC has noted which registers the function changes and how little stack alignment it needs.
    // Its callers must not rely on either.
    original->rtl = version->rtl = nullptr;
    version->frequency = original->frequency;
    version->only_called_at_startup = original->only_called_at_startup;
    version->only_called_at_exit = original->only_called_at_exit;
    if (original->get_comdat_group())
        version->add_to_same_comdat_group(original);
    // This gives the version the personality routine of the front end, which at an LTO link is C's.
    cgraph_node::add_new_function(version->decl, true);
    DECL_FUNCTION_PERSONALITY(version->decl) = DECL_FUNCTION_PERSONALITY(original->decl);
    if (original->get_section()) {
        version->set_section(*original);
        version->implicit_section = original->implicit_section;
    }
    if (!queued_versions) {
        queued_versions = new hash_map<int_hash<unsigned, 0>, inherited_decision>;
        stock_gather = targetm.vectorize.builtin_gather;
        targetm.vectorize.builtin_gather = gather_outside_versions;
    }
    queued_versions->put(DECL_UID(version->decl), candidate.decision);
}

} // namespace

void dispatch_register(const char *plugin_name)
{
    register_pass_info places[] = {
        {new candidate_pass<gimple_opt_pass>(GIMPLE_PASS, dispatch_gain_read_scalar), "ifcvt", 1,
         PASS_POS_INSERT_BEFORE},
        {new candidate_pass<gimple_opt_pass>(GIMPLE_PASS, try_candidate), "vect", 1,
         PASS_POS_INSERT_BEFORE},
        {new candidate_pass<gimple_opt_pass>(GIMPLE_PASS, judge_candidate), "vect", 1,
         PASS_POS_INSERT_AFTER},
        {new candidate_pass<rtl_opt_pass>(RTL_PASS, insert_jump), "shorten", 1,
         PASS_POS_INSERT_BEFORE}};
    for (register_pass_info &place : places)
        register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    stock_prologue = targetm.gen_prologue;
    targetm.gen_prologue = prologue_after_test;
    register_callback(plugin_name, PLUGIN_FINISH_UNIT, finish_unit, nullptr);
}

const inherited_decision *dispatch_resume()
{
    const inherited_decision *const queued =
        queued_versions ? queued_versions->get(DECL_UID(cfun->decl)) : nullptr;
    compiling_version = queued != nullptr;
    return queued;
}

void dispatch_begin(const choices &applied, bool needs_stock)
{
    if (!applied.of[KNOB_DISPATCH] || !flag_tree_loop_vectorize || number_of_loops(cfun) <= 1 ||
        !dispatch_x86_is_possible() || !dispatch_limits_allow())
        return;
    candidate.decision = {identifier_of(cfun->decl), applied, needs_stock};
    // The call graph can still have edges for calls that inlining made unreachable and deleted. The
    // copy would inherit them, and GCC would then look for their statements.
    cgraph_edge::rebuild_edges();
    candidate.node = cgraph_node::get(cfun->decl)
                         ->create_version_clone_with_body(vNULL, nullptr, nullptr, nullptr, nullptr,
                                                          DISPATCH_SUFFIX, NULL_TREE, false);
    if (!candidate.node)
        return;
    name_for_debuggers(candidate.node->decl);
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(candidate.node->decl) = options_without_ipa_ra();
    DECL_FUNCTION_SPECIFIC_TARGET(candidate.node->decl) = dispatch_x86_target();
}

bool dispatch_keep_if(bool (*gains)())
{
    if (!candidate.node || !dispatch_gain_is_small_enough())
        return false;
    const target_of_version with_avx2(candidate.node->decl);
    return candidate.pays = gains();
}

void dispatch_cancel()
{
    if (!candidate.node)
        return;
    candidate.node->release_body();
    candidate.node->remove();
    candidate.node = nullptr;
    candidate.pays = false;
}

void dispatch_end(choices *applied)
{
    if (candidate.pays)
        queue_candidate(cgraph_node::get(current_function_decl));
    else
        dispatch_cancel();
    if (!candidate.pays && !compiling_version)
        applied->of[KNOB_DISPATCH] = 0;
    candidate.node = nullptr;
    candidate.pays = false;
}
