// mlcc's GCC plugin. When inlining is over and a function's own passes are about to run, it reads
// the function's features or gives it the options and the order that the wrapper decided on.
// Functions are independent from that point, so one decision cannot disturb another, nor a profile.
#include "plugins/gcc/apply.h"
#include "plugins/gcc/dispatch/dispatch.h"
#include "plugins/gcc/features/ir_features.h"
#include "plugins/gcc/inlining/added_inlining.h"
#include "plugins/gcc/inlining/inlining.h"
#include "plugins/gcc/loops/epilogues.h"
#include "plugins/gcc/loops/unrolling.h"
#include "plugins/gcc/nests/jam.h"
#include "plugins/gcc/order/order.h"
#include "plugins/gcc/order/schedule.h"
#include "plugins/gcc/own_passes.h"
#include "plugins/gcc/profile/profile.h"
#include "plugins/gcc/safety/exclusions.h"
#include "plugins/gcc/safety/floating_point.h"
#include "plugins/gcc/safety/narrowing.h"
#include "plugins/gcc/safety/plain_math.h"
#include "plugins/gcc/safety/safety.h"
#include "plugins/gcc/safety/selects.h"
#include "plugins/gcc/safety/unwind_tables.h"
#include "plugins/gcc/safety/vector_constants.h"
#include "plugins/gcc/symbols.h"

#include "plugin-version.h"

int plugin_is_GPL_compatible;

// With LTO the passes run at link time, so a decision travels inside the object as an attribute.
static const char carried_attribute[] = "mlcc decision";
// So does what the compile's job says of the function's file and of its secrets.
static const char file_changed_attribute[] = "mlcc file changed";
static const char no_secrets_attribute[] = "mlcc no secrets";

// The function whose passes are running.
static struct {
    const char *identifier; // null if the function has no name of its own
    choices applied;
    bool needs_stock, has_raised_limits;
    const char *note;
    features values;
    int earlier_diagnostics;
} current;

static int diagnostics_before_inlining;

static int diagnostics_so_far()
{
    return warningcount + werrorcount + errorcount + sorrycount;
}

static const char *options_in_job(tree function)
{
    const char *const identifier = identifier_of(function);
    return identifier ? job_options_for(identifier) : nullptr;
}

static void start_unit(void *, void *plugin_name)
{
    safety_note_command_line();
    unrolling_note_command_line();
    flag_stack_usage_info |= optimize_size > 0;
    // With -save-temps, the source's own name is known only now.
    job_select_unit(main_input_filename);
    profile_start_unit(static_cast<const char *>(plugin_name));
}

static bool file_is_changed(tree function)
{
    return (job_changes_inlining() || attribute_find(function, file_changed_attribute)) &&
           !plain_math_keeps(function);
}

static bool may_have_secrets(tree function)
{
    return !job.has_no_secrets && !attribute_find(function, no_secrets_attribute);
}

static void carry_to_link(tree function, const char *options)
{
    attribute_add(function, carried_attribute, options);
    floating_point_carry_to_link(function);
    choices carried;
    job_read_options(options, FAMILY_GCC, &carried);
    carried.networks[POLICY_NEST] = {};
    report_function(identifier_of(function), symbol_of(function), &carried, nullptr, nullptr,
                    nullptr);
}

static void before_inlining(void *, void *)
{
    diagnostics_before_inlining = diagnostics_so_far();
    exclusions_mark();
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        report_defined(symbol_of(node->decl));
        if (!flag_generate_lto)
            continue;
        if (job_changes_inlining())
            attribute_add(node->decl, file_changed_attribute);
        if (job.has_no_secrets)
            attribute_add(node->decl, no_secrets_attribute);
        const char *const options = options_in_job(node->decl);
        if (options && !safety_has_own_options(node->decl))
            carry_to_link(node->decl, options);
    }
}

static const char *options_for(tree function)
{
    const char *const carried = attribute_find(function, carried_attribute);
    return carried ? carried : options_in_job(function);
}

static void apply_decision()
{
    if (job.observes || job.asks)
        ir_features_read(cfun, &current.values);
    const safety result = safety_check(cfun);
    current.note = result.ineligible_reason;
    const char *options = job.asks && current.identifier
                              ? job_ask(current.identifier, &current.values, profile_has_counts())
                              : options_for(cfun->decl);
    if (result.ineligible_reason && !(in_lto_p && result.may_shrink))
        return;
    const char *const hot_options = current.identifier ? job_hot_options(current.identifier) : "";
    if (!hot_options && !result.needs_dce && !floating_point_has_operations()) {
        options_stop_optimising();
        return;
    }
    if (in_lto_p && hot_options && *hot_options)
        options = hot_options;
    const bool linked = options && job_read_options(options, FAMILY_GCC, &current.applied);
    profile_undo_options(&current.applied);
    if (result.ineligible_reason)
        current.applied = choices_with_trait(&current.applied, KNOB_SHRINKS_X86);
    if (!options && choices_is_empty(&current.applied))
        return;
    if (result.needs_dce || (result.calls_outside && !linked))
        choices_keep_dce(&current.applied);
    if (may_have_secrets(cfun->decl))
        choices_keep_selects(&current.applied);
    current.needs_stock = result.needs_dce || result.calls_outside;
    floating_point_apply(&current.applied, &current.note);
    dispatch_begin(current.applied, current.needs_stock);
}

// Whether the function's code may differ from the plain build's in more than its registers and its
// layout.
static bool is_transformed()
{
    return choices_may_add_branch(&current.applied) || file_is_changed(cfun->decl) ||
           current.has_raised_limits;
}

static bool has_other_gimple_passes()
{
    choices on_gimple = choices_in_phase(&current.applied, PHASE_IR);
    on_gimple.order = current.applied.order;
    return !choices_is_empty(&on_gimple) || choices_has_network(&current.applied) ||
           file_is_changed(cfun->decl);
}

static void start_function(void *, void *)
{
    current = {};
    current.earlier_diagnostics = diagnostics_so_far();
    current.identifier = identifier_of(cfun->decl);
    current.has_raised_limits = inlining_is_raised_for(cfun->decl);
    if (const inherited_decision *const inherited = dispatch_resume()) {
        current.identifier = inherited->identifier;
        current.applied = inherited->applied;
        current.needs_stock = inherited->needs_stock;
        floating_point_resume(&current.applied, &current.note);
    } else if (plain_math_keeps(cfun->decl)) {
        current.note = ROUNDING_LIBM;
        plain_math_undo_options();
    } else if (!seen_error() && cfun->cfg && (cfun->curr_properties & PROP_ssa)) {
        apply_decision();
    }
    selects_begin(is_transformed() && may_have_secrets(cfun->decl));
    unwind_tables_begin(is_transformed() || current.applied.of[KNOB_RENAME_REGISTERS]);
    if (is_transformed() && !optimize_size)
        vector_constants_move_to_text();
    order_begin(current.applied, current.needs_stock);
    schedule_begin(&current.applied.networks[POLICY_SCHEDULE]);
}

static void end_function(void *, void *)
{
    own_passes_end(&current.applied);
    const char *const nest_trace = jam_end(&current.applied);
    const char *const trace = order_end(&current.applied);
    dispatch_end(&current.applied);
    unrolling_end();
    if (diagnostics_so_far() > current.earlier_diagnostics) {
        // Failing keeps the result out of any compiler cache, and makes the wrapper run the plain
        // compile.
        if (!choices_is_empty(&current.applied))
            error("mlcc: the options for %qs " PROTOCOL_DIAGNOSTIC_ERROR,
                  symbol_of(current_function_decl));
        current.note = HAZARD_WARNING;
    }
    if (!current.identifier)
        return;
    report_function(current.identifier, symbol_of(current_function_decl), &current.applied,
                    current.note, &current.values, trace ? trace : nest_trace);
    if (cfun->su && current_function_static_stack_size >= 0)
        report_frame(current_function_static_stack_size +
                     constant_lower_bound(current_function_pushed_stack_size));
}

static void finish(void *, void *)
{
    // With other inlining, any function could draw a diagnostic that it does not in the plain
    // build.
    if (inlining_is_raised() && diagnostics_so_far() > diagnostics_before_inlining)
        error("mlcc: the inlining limits " PROTOCOL_DIAGNOSTIC_ERROR);
    if (!report_send())
        error("mlcc: cannot write the report: %m");
}

void end_compiler(int status)
{
    _exit(status);
}

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version)
{
    // GCC's own check also compares the configure line, which differs between builds of one
    // version.
    if (strcmp(version->basever, gcc_version.basever) != 0 ||
        strcmp(version->datestamp, gcc_version.datestamp) != 0)
        return 1;
    options_hide_plugin();
    // A command replayed from a compilation database comes without a job, and compiles plainly.
    if (!getenv(PROTOCOL_JOB_VARIABLE))
        return 0;
    if (plugin->argc != 1 || !plugin->argv[0].value || !job_open(plugin->argv[0].value))
        return 1;
    if (!job.observes)
        job_limit_memory();
    job_select_unit(main_input_filename ? main_input_filename : "");
    const bool at_link = strcmp(lang_hooks.name, "GNU GIMPLE") == 0;
    if (!at_link)
        added_inlining_register(plugin->base_name);
    if (job.file_options && !at_link)
        options_apply_to_file(job.file_options);
    order_register(plugin->base_name, jam_make_step);
    dispatch_register(plugin->base_name);
    epilogues_register(plugin->base_name, &current.applied);
    floating_point_register(plugin->base_name);
    inlining_register(plugin->base_name);
    narrowing_register(plugin->base_name, has_other_gimple_passes);
    plain_math_register(plugin->base_name);
    profile_register(plugin->base_name);
    unrolling_register(plugin->base_name, &current.applied);
    selects_register(plugin->base_name);
    unwind_tables_register(plugin->base_name, &current.applied);
    own_passes_register(plugin->base_name, &current.applied);
    register_callback(plugin->base_name, PLUGIN_START_UNIT, start_unit, plugin->base_name);
    if (!at_link)
        register_callback(plugin->base_name, PLUGIN_ALL_IPA_PASSES_START, before_inlining, nullptr);
    register_callback(plugin->base_name, PLUGIN_ALL_PASSES_START, start_function, nullptr);
    register_callback(plugin->base_name, PLUGIN_ALL_PASSES_END, end_function, nullptr);
    register_callback(plugin->base_name, PLUGIN_FINISH, finish, nullptr);
    return 0;
}
