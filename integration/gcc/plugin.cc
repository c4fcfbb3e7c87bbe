// mlcc's GCC plugin. When inlining is over and a function's own passes are about to run, it reads
// the function's features or gives it the options that the wrapper decided on. Functions are
// independent from that point, so one decision cannot disturb another, nor a profile.
#include "integration/gcc/apply.h"
#include "integration/gcc/exchange.h"
#include "integration/gcc/ir_features.h"
#include "integration/gcc/profile.h"
#include "integration/gcc/safety.h"

#include "plugin-version.h"

int plugin_is_GPL_compatible;

// With LTO the passes run at link time, so a decision travels inside the object as an attribute.
// The space keeps source code from spelling it.
static const char carried_attribute[] = "mlcc decision";

// The function whose passes are running.
static struct {
    pretty_printer *applied;
    const char *note;
    features values;
    int earlier_diagnostics;
} current;

static int diagnostics_so_far()
{
    return warningcount + werrorcount + errorcount + sorrycount;
}

// A runaway compile then fails, and the plain one takes over, before the machine starts to swap.
static void limit_memory()
{
    const rlim_t least = 4ULL << 30;
    const rlim_t half = static_cast<rlim_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 2;
    rlimit limit;
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur > MAX(least, half)) {
        limit.rlim_cur = MAX(least, half);
        setrlimit(RLIMIT_DATA, &limit);
    }
}

static void start_pass(void *pass, void *)
{
    profile_before_pass(static_cast<const opt_pass *>(pass));
}

static void start_unit(void *, void *plugin_name)
{
    safety_note_command_line();
    // With -save-temps, the source's own name is known only now.
    job_select_unit(main_input_filename);
    if (job_profile() && !in_lto_p) {
        profile_redirect(job_profile());
        register_callback(static_cast<const char *>(plugin_name), PLUGIN_PASS_EXECUTION, start_pass,
                          nullptr);
    }
}

static void carry_to_link(void *, void *)
{
    if (!flag_generate_lto || in_lto_p)
        return;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node) {
        const char *const options = job_options_for(node->decl);
        if (!options)
            continue;
        tree text = build_string(strlen(options) + 1, options);
        TREE_TYPE(text) = build_array_type_nelts(char_type_node, strlen(options) + 1);
        DECL_ATTRIBUTES(node->decl) =
            tree_cons(get_identifier(carried_attribute), build_tree_list(NULL_TREE, text),
                      DECL_ATTRIBUTES(node->decl));
        report_function(node->decl,
                        options +
                            (startswith(options, PROTOCOL_LINKED) ? strlen(PROTOCOL_LINKED) : 0),
                        nullptr, nullptr);
    }
}

static const char *options_for(tree function)
{
    tree carried = lookup_attribute(carried_attribute, DECL_ATTRIBUTES(function));
    return carried ? TREE_STRING_POINTER(TREE_VALUE(TREE_VALUE(carried)))
                   : job_options_for(function);
}

static void start_function(void *, void *)
{
    pp_clear_output_area(current.applied);
    current.note = nullptr;
    current.values = features();
    current.earlier_diagnostics = diagnostics_so_far();
    if (seen_error() || !cfun->cfg || !(cfun->curr_properties & PROP_ssa))
        return;
    if (job_observes())
        ir_features_read(cfun, &current.values);
    const char *const options = options_for(cfun->decl);
    const safety verdict = safety_judge(cfun);
    current.note = verdict.objection;
    if (options && !verdict.objection)
        options_apply(options,
                      verdict.needs_pruning ||
                          (verdict.calls_outside && !startswith(options, PROTOCOL_LINKED)),
                      current.applied);
}

static void end_function(void *, void *)
{
    const char *const applied = pp_formatted_text(current.applied);
    if (diagnostics_so_far() > current.earlier_diagnostics) {
        // Failing keeps the result out of any compiler cache, and brings on the plain compile.
        if (*applied)
            error("mlcc: the options for %qD drew a diagnostic", current_function_decl);
        current.note = "the compiler warns about it";
    }
    report_function(current_function_decl, applied, current.note,
                    current.values.known[GROUP_IR] ? &current.values : nullptr);
}

static void finish(void *, void *)
{
    report_send();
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
    if (!job_observes())
        limit_memory();
    job_select_unit(main_input_filename ? main_input_filename : "");
    if (job_file_options() && strcmp(lang_hooks.name, "GNU GIMPLE") != 0)
        options_apply_to_file(job_file_options());
    current.applied = new pretty_printer;
    register_callback(plugin->base_name, PLUGIN_START_UNIT, start_unit, plugin->base_name);
    register_callback(plugin->base_name, PLUGIN_ALL_IPA_PASSES_START, carry_to_link, nullptr);
    register_callback(plugin->base_name, PLUGIN_ALL_PASSES_START, start_function, nullptr);
    register_callback(plugin->base_name, PLUGIN_ALL_PASSES_END, end_function, nullptr);
    register_callback(plugin->base_name, PLUGIN_FINISH, finish, nullptr);
    return 0;
}
