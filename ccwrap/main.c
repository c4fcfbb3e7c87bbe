/* mlcc, the compiler wrapper. A call takes these steps:
 *
 * 1. Read the command line and the settings (invocation.h, unit_setup.h).
 * 2. Identify the compiler (toolchain.h).
 * 3. Look each source up in the cache (unit_cache.h), or else decide about it (decide.h).
 * 4. Compile with the decisions (compile.h).
 *
 * Then main() carries out any decision for the link (link/finish.h) and records the result
 * (record/). A step that cannot go on returns a reason, and every reason leads to the same
 * fall-back: the user's command, untouched. */
#include "base/clock.h"
#include "base/compiler/driver_query.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/undo.h"
#include "base/process/crash_guard.h"
#include "base/process/signals.h"
#include "ccwrap/compile.h"
#include "ccwrap/database_entry.h"
#include "ccwrap/decide/decide.h"
#include "ccwrap/decide/exclusions.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/invocation.h"
#include "ccwrap/job.h"
#include "ccwrap/link/finish.h"
#include "ccwrap/record/call_log.h"
#include "ccwrap/record/unit_records.h"
#include "ccwrap/toolchain.h"
#include "ccwrap/trial/trial_inputs.h"
#include "ccwrap/trial/trial_log.h"
#include "ccwrap/trial/trial_mode.h"
#include "ccwrap/unit_cache.h"
#include "ccwrap/unit_setup.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct run {
    struct call call;
    struct outcome outcome;
    enum reason reason;
};

/* Opens /dev/null on any closed standard descriptor. Otherwise the cache could open as descriptor 2
 * and be overwritten by a diagnostic. The compiler still finds them closed. */
static void reserve_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR | O_CLOEXEC);
}

/* Returns why mlcc has nothing to do for this call, or REASON_NONE. Most calls that are passed
 * through end here, so it must be cheap. */
static enum reason check_eligibility(struct call *call)
{
    if (getenv(COMPILER_LOOP_MARKER))
        return REASON_NESTED;
    enum reason reason = command_read(&call->arguments, call->compiler.cplusplus, &call->command);
    if (settings_is(&call->settings, SETTING_DISABLE, "true") &&
        call->settings.of[SETTING_DISABLE].layer == LAYER_ENVIRONMENT) {
        call->command.cause = NULL;
        return REASON_DISABLED;
    }
    if (call->command.driver_setup.count > 0 &&
        (reason == REASON_NONE || reason == REASON_UNOPTIMISED))
        reason = driver_query_add_options(&call->compiler, &call->arguments, &call->command);
    if (call->command.links && call->command.other_inputs > 0 && !call->command.lto)
        reason = file_decision_add_lto_for_bitcode(call, reason);
    if (reason != REASON_NONE)
        return reason;
    if (call->settings.problems.count > 0) {
        call->detail = call->settings.problems.items[0];
        return REASON_BAD_SETTINGS;
    }
    if (call->command.sources.count == 0 && settings_is(&call->settings, SETTING_DISABLE, "true"))
        return REASON_DISABLED;
    if (call->command.sources.count == 0 && call->command.freestanding)
        return REASON_FREESTANDING;
    return units_prepare(call);
}

static enum reason optimise(struct call *call, struct outcome *outcome)
{
    enum reason reason = check_eligibility(call);
    const bool excluded = reason == REASON_EXCLUDED;
    if (reason != REASON_NONE && !(excluded && call->command.lto))
        return reason;
    call->cache = cache_of(&call->settings, false);
    reason = toolchain_find(call);
    if (reason != REASON_NONE)
        return reason;
    if (!exclusions_mark_for_lto(call) && excluded)
        return REASON_EXCLUDED;
    call->counts.reasons[REASON_EXCLUDED] += excluded;
    if (call->toolchain.family == FAMILY_CLANG && call->unit_count == 0)
        return REASON_LINK; /* its plugin has done all that it can at the compiles */
    if (!call->toolchain.plugin && (call->command.lto || call->command.uses_profile))
        return REASON_NEEDS_PLUGIN;
    for (size_t i = 0; i < call->unit_count && reason == REASON_NONE; i++) {
        struct unit *const unit = &call->units[i];
        if (unit->setup.skipped != REASON_NONE)
            continue;
        unit_make_key(call, &unit->setup);
        if (unit_cache_lookup(call, &unit->setup, &unit->job, &unit->result)) {
            file_decision_set_sections(call, &unit->job.file);
            continue;
        }
        reason = unit_decide(call, &unit->setup, &unit->analysis);
        if (reason == REASON_NONE)
            unit->job = job_make(call, &unit->setup, &unit->analysis);
    }
    return reason != REASON_NONE ? reason : compile_decided(call, outcome);
}

/* A link that mlcc would otherwise pass through may have a decision. */
static void finish_guarded(void *context)
{
    struct run *const run = context;
    if (run->reason == REASON_LINK && link_may_have_decision(&run->call) &&
        compile_plain(&run->call, &run->outcome))
        run->reason = REASON_NONE;
    if (run->reason == REASON_NONE && run->outcome.status == 0)
        link_finish(&run->call);
}

static void repair_guarded(void *context)
{
    undo_repair_abandoned(context);
}

static void optimise_guarded(void *context)
{
    struct run *const run = context;
    run->reason = optimise(&run->call, &run->outcome);
}

static void record_guarded(void *context)
{
    struct run *const run = context;
    if (run->reason == REASON_NONE)
        database_entry_restore(&run->call);
    const bool compiled = run->reason == REASON_NONE || run->reason == REASON_ATTEMPT_FAILED;
    if (compiled && run->outcome.status == 0)
        record_unit_results(&run->call, &run->outcome, run->reason);
    else if (run->outcome.status != 0)
        run->reason = REASON_COMPILE_ERROR;
    record_call_result(&run->call, run->reason);
    trial_log_profile(&run->call, &run->outcome.report);
    trial_log_call(&run->call, run->reason);
    trial_inputs_record(&run->call, run->reason);
}

/* An interrupted call is neither retried nor recorded. An object that the probe wrote is removed,
 * because the build system would take it to be up to date. */
static void stop_if_interrupted(const struct call *call)
{
    if (!signals_interrupted())
        return;
    const char *const object = call->probe_wrote_outputs
                                   ? command_object(&call->command, call->units[0].setup.source)
                                   : NULL;
    if (object && file_change_time(object) > call->started)
        unlink(object);
    signals_die(signals_interrupted());
}

int main(int argc, char **argv)
{
    static struct run run;
    struct call *const call = &run.call;
    if (argc == 0)
        return 127;
    invocation_exec_subcommand(argc, argv);
    reserve_standard_descriptors();
    signals_take();
    call->started = clock_read(CLOCK_REALTIME);
    settings_load(&call->settings);
    call->mode = trial_mode_read();
    trial_note_intercepted(argv[0]);
    if (!invocation_read(call, argc, argv)) {
        fprintf(stderr, "mlcc: %s\n", error_last());
        return 127;
    }

    crash_guard_run(repair_guarded, &call->settings, 0);
    const size_t original_count = call->arguments.count;
    trial_log_outputs(call);
    trial_adjust_link(call);
    if (call->arguments.count < original_count)
        trial_record_unstripped();
    if (crash_guard_run(optimise_guarded, &run, 0) != CRASH_GUARD_FINISHED) {
        run.reason = REASON_INTERNAL_ERROR;
        call->cache = (struct cache){0};
    }
    if (crash_guard_run(finish_guarded, &run, 0) != CRASH_GUARD_FINISHED)
        call->cache = (struct cache){0};
    stop_if_interrupted(call);

    /* When one of mlcc's own runs of the compiler has failed, only the plain compile can tell
     * whether the fault is mlcc's or the source's. */
    bool finished = run.reason == REASON_NONE;
    if (!finished)
        run.outcome = (struct outcome){0};
    if (run.reason == REASON_ANALYSIS_FAILED || run.reason == REASON_ATTEMPT_FAILED) {
        finished = compile_plain(call, &run.outcome);
        stop_if_interrupted(call);
        if (!finished)
            run.reason = REASON_INTERNAL_ERROR;
    }
    crash_guard_run(record_guarded, &run, 0);
    if (finished)
        child_exit_like(run.outcome.status);
    stop_if_interrupted(call);
    compile_pass_through(call);
}
