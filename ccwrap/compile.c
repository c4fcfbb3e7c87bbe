#include "ccwrap/compile.h"

#include "base/error.h"
#include "base/signals.h"
#include "base/tuning.h"
#include "ccwrap/planned.h"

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
    store_close(&call->cache);
    if (!child_start(&child) || !child_wait(&child))
        return false;
    *outcome = outcome_of(&child);
    return true;
}

/* Generous, because a limit that a loaded machine can reach would make builds differ. */
static double time_limit(const struct call *call)
{
    const double least_seconds = 300;
    const double unknown_seconds = 1800;
    const double times_plain = 30;
    const struct settings *const settings =
        call->unit_count > 0 ? &call->units[0].project.settings : &call->settings;
    uint64_t given;
    if (string_to_number(settings->of[SETTING_TIMEOUT].value, &given))
        return (double)given;
    if (call->command.lto && call->command.links)
        return 0; /* a whole program can take hours */
    double limit = 0;
    for (size_t i = 0; i < call->unit_count; i++) {
        const double plain_seconds = (double)call->units[i].plain_us * 1e-6;
        limit += plain_seconds > 0 ? least_seconds + times_plain * plain_seconds : unknown_seconds;
    }
    return limit;
}

static bool add_plugin(const struct call *call, struct child *child)
{
    struct plugin_job job = {0};
    for (size_t i = 0; i < call->unit_count; i++)
        plugin_job_add_unit(&job, call->units[i].source, &call->units[i].job);
    return plugin_attach(child, call->toolchain.plugin, &job);
}

/* Command-line options cover every source of the call, so all must have asked for the same. */
static bool add_whole_file_options(const struct call *call, struct child *child)
{
    const char *const options = text_string(&call->units[0].job);
    for (size_t i = 1; i < call->unit_count; i++)
        if (!string_equal(text_string(&call->units[i].job), options))
            return false;
    const struct strings words = strings_split(options, " ");
    strings_extend(&child->arguments, &words);
    return true;
}

/* The plugin fails a compile in which a decision draws a diagnostic. Without it, compare. */
static bool speaks_like_plain(const struct call *call, const struct child *child)
{
    bool verified = true;
    for (size_t i = 0; i < call->unit_count; i++)
        verified &= call->units[i].recalled;
    const struct text *const plain = &call->probe.output[1];
    const struct text *const ours = &child->output[1];
    return call->toolchain.plugin || verified ||
           (ours->length == plain->length &&
            (ours->length == 0 || memcmp(ours->data, plain->data, ours->length) == 0)) ||
           error_set("the options changed the compiler's diagnostics");
}

/* Runs the user's command with the decisions, and holds back what it prints. */
static enum reason run_decided(struct call *call, bool silent, struct child *child,
                               struct outcome *outcome)
{
    *child = call_begin_command(call, true);
    child->streams = STREAMS_DEFERRED;
    child->time_limit = time_limit(call);
    if (!call->toolchain.plugin && !add_whole_file_options(call, child))
        return REASON_NEEDS_PLUGIN;
    bool done = !call->toolchain.plugin || add_plugin(call, child);
    const struct strings planned = planned_options(call);
    strings_extend(&child->arguments, &planned);
    if (silent)
        strings_add(&child->arguments, "-w");
    strings_extend(&child->arguments, &call->arguments);
    done = done && call_run(call, child) && speaks_like_plain(call, child);
    *outcome = outcome_of(child);
    outcome->report = plugin_detach(child);
    return done ? REASON_NONE : call_explain(call, REASON_ATTEMPT_FAILED);
}

static bool is_tuned(const struct call *call)
{
    bool tuned = false;
    for (size_t i = 0; i < call->unit_count; i++)
        tuned |= call->units[i].tuned;
    return tuned && call->toolchain.plugin;
}

static enum reason attempt(struct call *call, struct outcome *outcome)
{
    const bool trial = getenv(TUNING_VARIABLE) && call->toolchain.plugin;
    struct child shown;
    enum reason reason = run_decided(call, trial, &shown, outcome);
    /* A profile or more inlining can draw new warnings. Giving up a tuned file for that would lose
     * what was measured, so the plain compile does the talking, and a silent one makes the code. */
    const bool spoke = reason != REASON_NONE || shown.output[1].length > 0;
    if (spoke && !trial && is_tuned(call) && !shown.timed_out) {
        struct child silent;
        shown = plain_command(call);
        shown.streams = STREAMS_DEFERRED;
        reason = call_run(call, &shown) ? run_decided(call, true, &silent, outcome)
                                        : call_explain(call, REASON_ATTEMPT_FAILED);
    }
    if (reason == REASON_NONE && !signals_interrupted())
        child_replay(&shown);
    return reason;
}

enum reason compile_decided(struct call *call, struct outcome *outcome)
{
    /* Objects made for LTO may carry decisions from their own compiles. */
    bool changes = call->command.lto && call->command.links;
    for (size_t i = 0; i < call->unit_count; i++) {
        if (call->units[i].failed) {
            call->detail = "as remembered from an earlier compile";
            return REASON_ATTEMPT_FAILED;
        }
        changes |= call->units[i].job.length > 0;
    }
    if (changes)
        return attempt(call, outcome);
    /* A launcher must see the compile, or a compiler cache would miss it next time. */
    if (call->probe_wrote_outputs && call->launcher.count == 0) {
        child_replay(&call->probe);
        *outcome = outcome_of(&call->probe);
        return REASON_NONE;
    }
    return compile_plain(call, outcome) ? REASON_NONE : call_explain(call, REASON_INTERNAL_ERROR);
}
