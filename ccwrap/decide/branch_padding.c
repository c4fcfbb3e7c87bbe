#include "ccwrap/decide/branch_padding.h"

static const char *reason_against(const struct call *call, const struct unit_analysis *analysis)
{
    for (size_t i = 0; i < call->command.options.count; i++)
        if (string_matches(call->command.options.items[i],
                           "*align-branch* *branches-within* *no-integrated-as -mllvm"))
            return "the command line has options of its own for the assembler";
    if (call->command.lto)
        return "with LTO it is assembled at the link";
    if (analysis->exclusions.length > 0)
        return "it may hold excluded code";
    /* Assembly may rely on the lengths of its instructions. */
    return analysis->code.has_assembly ? "it has inline assembly" : NULL;
}

void branch_padding_decide(const struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis)
{
    /* A tuned plan leaves nothing to add, nor does one with a line for the file or for all its
     * functions. */
    const bool by_default =
        cpu_needs_branch_padding(analysis->cpu.name) && strstr(call->toolchain.name, "-x86_64-") &&
        setup->objective == OBJECTIVE_SPEED && setup->model && !analysis->file.tuned &&
        !plan_find_file(&analysis->plan, setup->name) &&
        !plan_find(&analysis->plan, setup->name, "*");
    if (!by_default && !file_decision_has(&analysis->file, KNOB_BRANCH_PADDING))
        return;
    const char *const reason = reason_against(call, analysis);
    analysis->file.pads_branches = !reason;
    if (reason && !analysis->note)
        analysis->note = string_format("its branches are not padded, because %s", reason);
}

const char *branch_padding_option(const struct call *call)
{
    for (size_t i = 0; i < call->unit_count; i++)
        if (!call->units[i].job.file.pads_branches)
            return NULL;
    if (call->unit_count == 0 || call->command.other_inputs > 0)
        return NULL;
    return cpu_branch_padding_option(call->toolchain.family);
}
