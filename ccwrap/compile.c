#include "ccwrap/compile.h"

#include "base/process/signals.h"
#include "ccwrap/attempt.h"
#include "ccwrap/decide/decide.h"
#include "ccwrap/decide/exclusions.h"
#include "ccwrap/decide/inlining.h"
#include "ccwrap/job.h"
#include "ccwrap/verify/verify_object.h"

/* Takes the model's inlining out of the jobs. Returns whether there was any to take. */
static bool withdraw_inlining(struct call *call, const char *reason)
{
    bool any = false;
    for (struct unit *it = call->units; it < call->units + call->unit_count; it++) {
        const struct decision *const decision = &it->analysis.file.decision;
        const struct choices inlining = choices_in_phase(&decision->choices, PHASE_INLINING);
        if (it->analysis.asks && origin_is_default(decision->origin) &&
            !choices_is_empty(&inlining)) {
            inlining_withdraw(&it->analysis, reason);
            it->analysis.asked_count = 0;
            it->job = job_make(call, &it->setup, &it->analysis);
            any = true;
        }
    }
    return any;
}

/* Decides the call's only unit again, now that its floating-point hazards are known. */
static enum reason decide_with_rounding(struct call *call, struct rounding_report rounding)
{
    struct unit *const unit = &call->units[0];
    *unit = (struct unit){.setup = unit->setup, .analysis.rounding = rounding};
    call->detail = NULL;
    const enum reason reason = unit_decide(call, &unit->setup, &unit->analysis);
    if (reason == REASON_NONE)
        unit->job = job_make(call, &unit->setup, &unit->analysis);
    return reason;
}

static bool needs_decided_compile(const struct call *call)
{
    /* GCC's objects for LTO may carry decisions from their own compiles. */
    bool any = call->command.lto && call->command.links && call->toolchain.family == FAMILY_GCC;
    for (const struct unit *it = call->units; it < call->units + call->unit_count; it++)
        /* Only the compiler knows the names of C++ functions, which a full record needs. */
        any |= !job_is_empty(&it->job) || (it->setup.cplusplus && !it->analysis.probe.ran &&
                                           call->toolchain.plugin && call->mode.private_folder);
    return any;
}

/* Verifies the object that the user's command wrote. If the probe did not run in place,
 * unit_decide() has already verified a scratch compile instead. */
static bool object_passes_verification(struct call *call)
{
    if (!call->probe_wrote_outputs || !call->units[0].job.file.verified)
        return true;
    struct object object;
    const bool read = object_read_path(command_object(&call->command, call->units[0].setup.source),
                                       false, &object);
    struct unit *const unit = &call->units[0];
    if (verify_object(call, &unit->setup, &unit->analysis, read ? &object : NULL))
        return true;
    unit->job = job_make(call, &unit->setup, &unit->analysis);
    return false;
}

enum reason compile_decided(struct call *call, struct outcome *outcome)
{
    for (size_t i = 0; i < call->unit_count; i++) {
        if (call->units[i].result.failed) {
            call->detail = "the same decisions failed in an earlier compile";
            return REASON_ATTEMPT_FAILED;
        }
    }
    bool overwritten = false;
    for (; needs_decided_compile(call); overwritten = true) {
        struct child shown;
        enum reason reason = attempt_run(call, &shown, outcome);
        if (outcome->report.rounding.known &&
            (reason = decide_with_rounding(call, outcome->report.rounding)) == REASON_NONE)
            continue;
        if (outcome->report.excluded_code &&
            exclusions_withdraw_file_decisions(call, outcome->report.excluded_code))
            continue;
        if (outcome->report.inlining_failed &&
            withdraw_inlining(call, outcome->report.inlining_failed))
            continue;
        if (reason != REASON_NONE)
            return reason;
        if (object_passes_verification(call)) {
            if (!signals_interrupted())
                child_replay(&shown);
            return REASON_NONE;
        }
    }
    /* A launcher must see the compile, or a compiler cache would miss it next time. */
    if (call->probe_wrote_outputs && !overwritten &&
        (call->launcher.count == 0 || call->toolchain.remote)) {
        child_replay(&call->probe);
        *outcome = outcome_of(&call->probe);
        return REASON_NONE;
    }
    return compile_plain(call, outcome) ? REASON_NONE
                                        : call_note_error(call, REASON_INTERNAL_ERROR);
}
