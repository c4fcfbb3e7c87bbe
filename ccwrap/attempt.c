#include "ccwrap/attempt.h"

#include "base/error.h"
#include "ccwrap/database_entry.h"
#include "ccwrap/decide/answers.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/recorded_command.h"
#include "predict/protocol/plugin_protocol.h"

#include <string.h>

static bool add_plugin(struct call *call, struct child *child)
{
    struct plugin_job job = {.family = call->toolchain.family,
                             .lto = call->command.lto,
                             .relaxed = call->relaxed,
                             .hot_lines = call->mode.hot_lines,
                             .graphs = call->mode.reports_graphs,
                             .trace = call->mode.traces_passes};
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

enum reason attempt_run(struct call *call, struct child *shown, struct outcome *outcome)
{
    if (call->command.limits_stack)
        return run_decided_within_limits(call, shown, outcome);
    if (call->unit_count > 0 && call->units[0].job.draws_diagnostic)
        return run_plain_then_decided(call, shown, outcome);
    const bool suppress_warnings =
        call->toolchain.plugin && (call->mode.private_folder ||
                                   (call->unit_count == 1 && call->units[0].job.suppress_warnings));
    const enum reason reason = run_decided(call, suppress_warnings, shown, outcome);
    if (suppress_warnings || shown->timed_out || refuses_file_decision(&outcome->report) ||
        !should_retry_without_warnings(call, reason != REASON_NONE, shown))
        return reason;
    return run_plain_then_decided(call, shown, outcome);
}
