#include "ccwrap/compile.h"

#include "base/error.h"
#include "base/process/signals.h"
#include "base/trial_protocol.h"
#include "ccwrap/database_entry.h"
#include "ccwrap/decide/answers.h"
#include "ccwrap/decide/decide.h"
#include "ccwrap/decide/exclusions.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/decide/inlining.h"
#include "ccwrap/job.h"
#include "ccwrap/recorded_command.h"
#include "ccwrap/trial/trial_log.h"
#include "ccwrap/verify/verify_object.h"
#include "predict/protocol/plugin_protocol.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct child plain_command(const struct call *call)
{
    struct child child = call_begin_command(call, true);
    strings_extend(&child.arguments, &call->arguments);
    return child;
}

void compile_pass_through(struct call *call)
{
    const struct child child = plain_command(call);
    child_exec(&child);
    const int status = errno == ENOENT ? 127 : 126;
    error_from_errno("run", child.path);
    fprintf(stderr, "mlcc: %s\n", error_last());
    exit(status);
}

static struct outcome outcome_of(const struct child *child)
{
    return (struct outcome){.status = child->status,
                            .cpu_us = (uint64_t)(child->cpu_seconds * 1e6)};
}

bool compile_plain(struct call *call, struct outcome *outcome)
{
    struct child child = plain_command(call);
    cache_close(&call->cache);
    if (!child_start(&child) || !child_wait(&child))
        return false;
    *outcome = outcome_of(&child);
    return true;
}

static bool add_plugin(struct call *call, struct child *child)
{
    struct plugin_job job = {.family = call->toolchain.family,
                             .lto = call->command.lto,
                             .relaxed = call->relaxed,
                             .hot_lines = trial_hot_lines(),
                             .trace = getenv(TRIAL_TRACE_VARIABLE) != NULL};
    for (size_t i = 0; i < call->unit_count; i++) {
        const struct unit *const unit = &call->units[i];
        plugin_job_add_unit(&job, unit->setup.source, &unit->job.lines);
        if (unit->job.asks)
            plugin_job_ask(&job, i, unit->job.answer_inputs);
    }
    if (!plugin_attach(child, call->toolchain.plugin, &job))
        return false;
    answers_attach(call, child);
    return true;
}

/* Command-line options cover every source of the call, so all must have asked for the same. */
static bool find_whole_file_options(const struct call *call, struct strings *words)
{
    const struct choices *const options = &call->units[0].job.options;
    for (size_t i = 1; i < call->unit_count; i++)
        if (!choices_equal(&call->units[i].job.options, options))
            return false;
    *words = strings_split(choices_to_string(options), " ");
    return true;
}

static bool have_same_messages(const struct child *plain, const struct child *ours)
{
    const size_t length = ours->output[1].length;
    return (length == plain->output[1].length &&
            (length == 0 || memcmp(ours->output[1].data, plain->output[1].data, length) == 0)) ||
           error_set("the options changed the compiler's diagnostics");
}

/* Whether the compile printed the same diagnostics as the plain one. The plugin checks that itself,
 * by failing the compile, and cached units were checked before they were stored. Otherwise the
 * output is compared with the probe's. */
static bool has_plain_diagnostics(const struct call *call, const struct child *child)
{
    bool all_cached = true;
    for (size_t i = 0; i < call->unit_count; i++)
        all_cached &= call->units[i].result.cache_hit;
    return call->toolchain.plugin || all_cached || have_same_messages(&call->probe, child);
}

static bool drew_diagnostic(struct child *child)
{
    return strstr(text_string(&child->output[1]), PROTOCOL_DIAGNOSTIC_ERROR);
}

/* Whether the plugin failed the compile because the decision for the whole file does not hold. */
static bool refuses_file_decision(const struct plugin_report *report)
{
    return report->excluded_code || report->inlining_failed || report->rounding.known;
}

/* Runs the user's command with the decisions, and holds back what it prints. */
static enum reason run_decided(struct call *call, bool suppress_warnings, struct child *child,
                               struct outcome *outcome)
{
    *child = call_begin_command(call, true);
    child->streams = STREAMS_DEFERRED;
    child->time_limit = call_time_limit(call);
    struct strings whole_file = {0};
    if (!call->toolchain.plugin && !find_whole_file_options(call, &whole_file))
        return REASON_NEEDS_PLUGIN;
    database_entry_begin_own(call, &child->arguments);
    bool done = !call->toolchain.plugin || add_plugin(call, child);
    const struct strings file_options = file_decision_options(call);
    strings_extend(&child->arguments, &file_options);
    if (suppress_warnings)
        strings_add(&child->arguments, "-w");
    /* To Clang, a later -O2 would turn vectorising on again. */
    const bool ours_last = call->toolchain.family == FAMILY_CLANG;
    if (!ours_last)
        strings_extend(&child->arguments, &whole_file);
    recorded_command_finish(call, ours_last ? &whole_file : &(const struct strings){0},
                            &child->arguments);
    const bool failed_before = call->run_failed;
    call->run_failed |= !done;
    done = done && call_run(call, child) && has_plain_diagnostics(call, child);
    *outcome = outcome_of(child);
    outcome->report = plugin_detach(child);
    /* A failure that the plugin caused on purpose will recur every time, so it may be cached. */
    if (refuses_file_decision(&outcome->report) || drew_diagnostic(child))
        call->run_failed = failed_before;
    return done ? REASON_NONE : call_note_error(call, REASON_ATTEMPT_FAILED);
}

/* A whole file's decisions are too valuable to give up only because they cause a new warning. */
static bool should_retry_without_warnings(struct call *call, bool failed, struct child *attempt)
{
    bool retry = false;
    for (struct unit *it = call->units; it < call->units + call->unit_count; it++) {
        it->job.draws_diagnostic = it->job.asks && failed && drew_diagnostic(attempt);
        retry |= it->job.draws_diagnostic || (it->job.file.verified && failed) ||
                 (it->job.file.tuned && (failed || attempt->output[1].length > 0));
    }
    return retry && call->toolchain.plugin;
}

/* The plain compile supplies the messages, and a second one with -w supplies the code. */
static enum reason run_plain_then_decided(struct call *call, struct child *shown,
                                          struct outcome *outcome)
{
    struct child silent;
    *shown = plain_command(call);
    shown->streams = STREAMS_DEFERRED;
    return call_run(call, shown) ? run_decided(call, true, &silent, outcome)
                                 : call_note_error(call, REASON_ATTEMPT_FAILED);
}

/* A limit on the stack must hold for the code that is written, so that compile is never a silent
 * one. The plugin fails it if a function's decision draws a diagnostic. A plan's decision for the
 * file is checked here, and gives way to the plain compile if the two print other messages. */
static enum reason run_decided_within_limits(struct call *call, struct child *child,
                                             struct outcome *outcome)
{
    const enum reason reason = run_decided(call, false, child, outcome);
    bool tuned = false;
    for (size_t i = 0; i < call->unit_count; i++)
        tuned |= call->units[i].job.file.tuned;
    if (reason != REASON_NONE || !tuned || child->output[1].length == 0)
        return reason;
    struct child plain = plain_command(call);
    plain.streams = STREAMS_DEFERRED;
    if (call_run(call, &plain) && have_same_messages(&plain, child))
        return run_decided(call, false, child, outcome);
    return call_note_error(call, REASON_ATTEMPT_FAILED);
}

/* `shown` gets the compile whose messages the user is to see. */
static enum reason run_decided_with_retry(struct call *call, struct child *shown,
                                          struct outcome *outcome)
{
    if (call->command.limits_stack)
        return run_decided_within_limits(call, shown, outcome);
    if (call->unit_count > 0 && call->units[0].job.draws_diagnostic)
        return run_plain_then_decided(call, shown, outcome);
    const bool suppress_warnings =
        call->toolchain.plugin && (getenv(TRIAL_FOLDER_VARIABLE) ||
                                   (call->unit_count == 1 && call->units[0].job.suppress_warnings));
    const enum reason reason = run_decided(call, suppress_warnings, shown, outcome);
    if (suppress_warnings || shown->timed_out || refuses_file_decision(&outcome->report) ||
        !should_retry_without_warnings(call, reason != REASON_NONE, shown))
        return reason;
    return run_plain_then_decided(call, shown, outcome);
}

/* Takes the model's inlining out of the jobs. Returns whether there was any to take. */
static bool withdraw_inlining(struct call *call, const char *reason)
{
    bool any = false;
    for (struct unit *it = call->units; it < call->units + call->unit_count; it++) {
        if (it->analysis.asks && it->analysis.file.decision.origin == ORIGIN_MODEL) {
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
        /* A tune needs the names of C++ functions, which only the compiler knows. */
        any |= !job_is_empty(&it->job) || (it->setup.cplusplus && !it->analysis.probe.ran &&
                                           call->toolchain.plugin && getenv(TRIAL_FOLDER_VARIABLE));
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
        enum reason reason = run_decided_with_retry(call, &shown, outcome);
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
