// A function's options are always a copy of its own with single fields changed. Building them anew
// from a level loses -fwrapv and hardening under LTO, and can make a memset call itself.
#include "plugins/gcc/apply.h"

static const unsigned option_languages = CL_COMMON | CL_TARGET | CL_PARAMS;

static bool set_by_user(size_t option, gcc_options *explicitly_set)
{
    const void *const field = option_flag_var(static_cast<int>(option), explicitly_set);
    if (!field)
        return false;
    if (cl_options[option].var_type == CLVC_STRING)
        return *static_cast<const char *const *>(field) != nullptr;
    return *static_cast<const int *>(field) != 0;
}

// Fails for an option that this version of GCC lacks, or cannot set for a single function.
static bool set_one(const char *spelling, gcc_options *explicitly_set)
{
    const char *arguments[] = {"mlcc", spelling};
    cl_decoded_option *decoded;
    unsigned count;
    decode_cmdline_options_to_array_default_mask(2, arguments, &decoded, &count);
    const size_t option = count == 2 ? decoded[1].opt_index : cl_options_count;
    const bool usable = option < cl_options_count && !decoded[1].errors &&
                        (cl_options[option].flags & CL_OPTIMIZATION) &&
                        !set_by_user(option, explicitly_set);
    if (usable) {
        cl_option_handlers handlers;
        set_default_handlers(&handlers, nullptr);
        read_cmdline_option(&global_options, &global_options_set, &decoded[1], UNKNOWN_LOCATION,
                            option_languages, &handlers, global_dc);
    }
    free(decoded);
    return usable;
}

// The passes ask whether to prefer size as they go. These are the few flags that -Os also changes.
static bool set_small(int level, gcc_options *explicitly_set)
{
    if (optimize_size >= level)
        return false;
    optimize_size = level;
    if (!OPTION_SET_P(flag_reorder_blocks_algorithm))
        set_one("-freorder-blocks-algorithm=simple", explicitly_set);
    SET_OPTION_IF_UNSET(&global_options, &global_options_set, param_min_crossjump_insns, 1);
    return true;
}

// The pass that unrolls inner loops asks for the level, where its later twin reads a flag.
static bool raise_level()
{
    if (optimize >= 3)
        return false;
    optimize = 3;
    return true;
}

// Returns false if the choice cannot be made, or changes nothing.
static bool set_knob(size_t knob, uint8_t value, gcc_options *explicitly_set)
{
    if (knob == KNOB_SMALL)
        return set_small(value, explicitly_set);
    if (knob == KNOB_PEEL_INNER_LOOPS)
        return raise_level();
    return set_one(knobs[knob].options[value - 1], explicitly_set);
}

// What GCC derives from these flags on a command line, so that a decision means the same in both.
static void set_implied(const gcc_options *before)
{
    if (flag_unroll_all_loops && !OPTION_SET_P(flag_unroll_loops))
        flag_unroll_loops = 1;
    if (flag_unroll_loops && !before->x_flag_unroll_loops) {
        SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_web, 1);
        SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_rename_registers, 1);
    }
    if ((flag_unroll_loops && OPTION_SET_P(flag_unroll_loops)) || flag_peel_loops)
        SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_cunroll_grow_size, 1);
    else if (before->x_flag_peel_loops && !flag_unroll_loops && optimize < 3)
        SET_OPTION_IF_UNSET(&global_options, &global_options_set, flag_cunroll_grow_size, 0);
}

// Calls `change` with the current function's options in place of the global ones, and with those
// that the user has set. If that returns true, the function keeps the result.
template <typename Change> static void change_own_options(Change change)
{
    const gcc_options saved = global_options;
    const gcc_options saved_set = global_options_set;
    cl_optimization_restore(&global_options, &global_options_set, opts_for_fn(cfun->decl));
    gcc_options explicitly_set = global_options_set;
    tree node = NULL_TREE;
    if (change(&explicitly_set)) {
        set_implied(&saved);
        targetm.override_options_after_change();
        node = build_optimization_node(&global_options, &global_options_set);
    }
    global_options = saved;
    global_options_set = saved_set;
    if (node) {
        DECL_FUNCTION_SPECIFIC_OPTIMIZATION(cfun->decl) = node;
        set_cfun(cfun, true);
    }
}

void options_apply(choices *wanted)
{
    if (wanted->of[KNOB_HOT_SECTION])
        cgraph_node::get(cfun->decl)->frequency = NODE_FREQUENCY_HOT;
    change_own_options([wanted](gcc_options *explicitly_set) {
        bool any = false;
        for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
            const uint8_t value = wanted->of[knob];
            if (knob_has(knob, KNOB_SETS_NO_GCC_OPTION))
                continue;
            if (value && set_knob(knob, value, explicitly_set))
                any = true;
            else
                wanted->of[knob] = 0;
        }
        return any;
    });
}

void options_stop_optimising()
{
    change_own_options([](gcc_options *) {
        optimize = 0;
        // The passes for these do not ask for the level.
        flag_expensive_optimizations = flag_caller_saves = flag_var_tracking = 0;
        flag_var_tracking_assignments = flag_reorder_blocks_and_partition = 0;
        flag_unroll_loops = flag_web = flag_rename_registers = flag_tree_ter = 0;
        return true;
    });
}

void options_apply_to_file(const char *options)
{
    gcc_options explicitly_set = global_options_set;
    choices wanted;
    if (choices_read(SCOPE_FILE, &options, &wanted) != CHOICES_OK)
        return;
    // Early inlining comes before the limits of added_inlining.h, so it may take only as much as
    // the plain build's main inliner does.
    wanted.of[KNOB_EARLY_INLINING_INSNS] = wanted.of[KNOB_EARLY_INLINING_INSNS] != 0;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (wanted.of[knob] && knob_is_for(knob, FAMILY_GCC) &&
            (knobs[knob].phase == PHASE_INLINING || knob == KNOB_PARTIAL_TRAINING))
            set_one(choices_option(&wanted, knob), &explicitly_set);
}

void options_hide_plugin()
{
    for (unsigned i = 0; i < save_decoded_options_count; i++) {
        cl_decoded_option *const option = &save_decoded_options[i];
        if (option->opt_index == OPT_fplugin_ || option->opt_index == OPT_fplugin_arg_ ||
            option->opt_index == OPT_iplugindir_)
            option->opt_index = OPT_SPECIAL_ignore;
    }
}
