#include "plugins/gcc/profile/profile.h"

#include "plugins/gcc/profile/block_counts.h"
#include "plugins/gcc/profile/gcda_file.h"
#include "plugins/gcc/profile/graph.h"
#include "plugins/gcc/profile/instrumentation.h"
#include "plugins/gcc/safety/plain_math.h"
#include "plugins/gcc/symbols.h"

namespace
{

const char untrained_attribute[] = "mlcc untrained";
const char estimated_attribute[] = "mlcc estimated counts";

struct profiled_function {
    counted_function key;
    const profile_line *line; // with its counters, or null
};

using by_uid = int_hash<int, -1, -2>;

// The unit's functions as they were just before GCC's profile pass; null until then.
hash_map<by_uid, profiled_function> *profiled_functions;
// Those whose names were made unique for that pass.
hash_set<by_uid> *made_unique;

// GCC identifies a static function in a profile by its file, line and object, unless it is marked
// as having a unique name. So every function is marked that way while the profile pass runs.
void make_names_unique()
{
    made_unique = new hash_set<by_uid>;
    cgraph_node *node;
    FOR_EACH_DEFINED_FUNCTION(node)
    {
        if (!node->unique_name)
            made_unique->add(node->get_uid());
        node->unique_name = true;
    }
}

void restore_names()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION(node)
    if (made_unique->contains(node->get_uid()))
        node->unique_name = false;
    delete made_unique;
    made_unique = nullptr;
}

counted_function key_of(cgraph_node *node)
{
    const char *const file = DECL_SOURCE_FILE(node->decl);
    return {symbol_of(node->decl), file ? file : "", branches_shape(node->get_fun())};
}

void report_instrumented()
{
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        const counted_function key = key_of(node);
        counts_report_instrumented(&key, coverage_compute_profile_id(node));
        if (job.wants_graphs && !plain_math_keeps(node->decl))
            graph_report(key, node->get_fun());
    }
}

void write_counters(FILE *gcda)
{
    hash_set<int_hash<unsigned, 0>> idents;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        if (plain_math_keeps(node->decl))
            continue;
        const counted_function key = key_of(node);
        const unsigned ident = coverage_compute_profile_id(node);
        const profile_line *const line = idents.add(ident) ? nullptr : counts_find(&key);
        profiled_functions->put(node->get_uid(), {key, line});
        if (line)
            gcda_write_function(gcda, ident, line->data);
    }
}

void supply_counters()
{
    profiled_functions = new hash_map<by_uid, profiled_function>;
    if (!gcda_hand_to_gcc(write_counters))
        error("mlcc: cannot write a temporary file: %m");
}

void before_profile_pass(void *data, void *)
{
    const opt_pass *const pass = static_cast<const opt_pass *>(data);
    if (pass->type != SIMPLE_IPA_PASS || strcmp(pass->name, "profile") != 0) {
        if (made_unique)
            restore_names();
        return;
    }
    make_names_unique();
    if (job.generate) {
        instrumentation_spare_resolvers();
        report_instrumented();
    } else if (job.counts_stem) {
        supply_counters();
    }
}

// Returns whether the current function has counts.
bool settle_counts(const profiled_function &known)
{
    branch_list list;
    branches_list(cfun, &list);
    function_branches branches = {block_counts_calls(), 0, list.anchors.address(),
                                  list.anchors.length()};
    if (known.line) {
        branches.weight = block_counts_read(&list);
        if (branches.weight > 0)
            counts_report_used(known.line, cfun->funcdef_no + 1, &branches);
        // GCC has its own checksum of the control flow, and may have refused the counters.
        if (branches.weight > 0 || strtoull(known.line->data, nullptr, 10) == 0)
            return branches.weight > 0;
    }
    if (!counts_carry_over(&known.key, &branches))
        return false;
    block_counts_set(list, branches.calls);
    attribute_add(cfun->decl, estimated_attribute);
    return true;
}

const pass_data counts_pass_data = {
    GIMPLE_PASS, "*mlcc_counts", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0};

class counts_pass : public gimple_opt_pass
{
  public:
    counts_pass() : gimple_opt_pass(counts_pass_data, g)
    {
    }

    opt_pass *clone() override
    {
        return new counts_pass;
    }

    bool gate(function *) override
    {
        return profiled_functions || (job.generate && flag_optimize_sibling_calls);
    }

    unsigned execute(function *body) override
    {
        if (job.generate)
            return instrumentation_restore_tail_calls()
                       ? TODO_cleanup_cfg | TODO_update_ssa_only_virtuals |
                             TODO_rebuild_cgraph_edges
                       : 0;
        const profiled_function *const known =
            profiled_functions->get(cgraph_node::get(body->decl)->get_uid());
        const bool has_counts = known && settle_counts(*known);
        if (flag_profile_partial_training && has_counts)
            block_counts_revive_loops();
        else if (flag_profile_partial_training)
            attribute_add(body->decl, untrained_attribute);
        return 0;
    }
};

const pass_data divisions_pass_data = {
    GIMPLE_PASS, "*mlcc_divisions", OPTGROUP_NONE, TV_NONE, PROP_cfg, 0, 0, 0, 0};

class divisions_pass : public gimple_opt_pass
{
  public:
    divisions_pass() : gimple_opt_pass(divisions_pass_data, g)
    {
    }

    bool gate(function *) override
    {
        return flag_profile_partial_training && !job.profile && optimize && current_loops &&
               profile_has_counts();
    }

    unsigned execute(function *) override
    {
        block_counts_revive_divisions();
        return 0;
    }
};

} // namespace

void profile_register(const char *plugin_name)
{
    register_pass_info last = {new divisions_pass, "optimized", 1, PASS_POS_INSERT_AFTER};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &last);
    register_pass_info place = {new counts_pass, "feedback_fnsplit", 0, PASS_POS_INSERT_BEFORE};
    register_callback(plugin_name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
}

void profile_start_unit(const char *plugin_name)
{
    const char *const gcda = job.generate ? job.generate : job.profile;
    if (in_lto_p || (!gcda && !job.counts_stem))
        return;
    if (gcda)
        gcda_redirect(gcda);
    register_callback(plugin_name, PLUGIN_PASS_EXECUTION, before_profile_pass, nullptr);
}

bool profile_has_counts()
{
    return profile_status_for_fn(cfun) == PROFILE_READ &&
           !attribute_find(cfun->decl, untrained_attribute);
}

// Copying code by counts that are only estimates loses more than it gains.
void profile_undo_options(choices *wanted)
{
    const bool is_untrained = attribute_find(cfun->decl, untrained_attribute);
    if (!is_untrained && !attribute_find(cfun->decl, estimated_attribute))
        return;
    choices plain;
    job_read_options(optimize >= 3 ? "-fno-unroll-loops -fno-tracer"
                     : is_untrained
                         ? "-fno-unroll-loops -fno-tracer -fno-peel-loops -fno-split-loops "
                           "-fno-unswitch-loops -fvect-cost-model=very-cheap"
                         : "-fno-unroll-loops -fno-tracer -fno-peel-loops",
                     FAMILY_GCC, &plain);
    choices_merge(&plain, wanted);
    *wanted = plain;
}
