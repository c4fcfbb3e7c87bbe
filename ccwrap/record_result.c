#include "ccwrap/record_result.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/host.h"
#include "base/trial_protocol.h"
#include "cache/compile_log.h"
#include "cache/feedback/feedback.h"
#include "ccwrap/decide/branch_padding.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/inlining.h"
#include "ccwrap/decide/networks.h"
#include "ccwrap/decide/planned_functions.h"
#include "ccwrap/decide/unit_profile.h"
#include "ccwrap/probe.h"
#include "ccwrap/unit_cache.h"
#include "extract/elf/object.h"
#include "predict/profile_format/profile_table.h"
#include "predict/protocol/plugin_protocol.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static struct plugin_report report_for_unit(const struct call *call, const struct unit_setup *setup,
                                            const struct plugin_report *whole)
{
    struct plugin_report part = {0};
    for (size_t i = 0; i < whole->count; i++)
        if (call->unit_count == 1 || string_equal(whole->entries[i].unit, setup->source))
            *ARENA_PUSH(part.entries, part.count) = whole->entries[i];
    return part;
}

/* What the plugin said of a function and its clones. */
struct clone_summary {
    const struct plugin_entry *entry; /* one with a decision, if any has */
    size_t clones;
    uint64_t frame_size; /* the largest */
    bool differ;
};

static bool applied_the_same(const struct plugin_entry *a, const struct plugin_entry *b)
{
    return a->applied && b->applied ? choices_equal(a->applied, b->applied)
                                    : a->applied == b->applied;
}

static void take_clone_summary(struct function_record *function,
                               const struct clone_summary *summary)
{
    const struct plugin_entry *const entry = summary->entry;
    function->frame_size = summary->frame_size;
    if (!entry) {
        function_withdraw(function, ORIGIN_NONE, NOTE_NO_CODE);
        return;
    }
    if (entry->applied && !function->choices)
        function->origin = ORIGIN_PLAN; /* from the plan's line for all functions */
    if (summary->clones == 1 && *entry->trace)
        function->trace = entry->trace;
    if (entry->applied) {
        function->choices = entry->applied;
        if (*entry->note)
            function->note =
                string_format("part of its decision is withheld, because %s", entry->note);
    } else if (string_after(entry->note, PROTOCOL_USER_NOTE)) {
        function_withdraw(function, ORIGIN_USER, entry->note);
    } else if (*entry->note) {
        function_withdraw(function, ORIGIN_NONE, entry->note);
    } else {
        function_withdraw(
            function, ORIGIN_NONE,
            function->evolved
                ? "the network chose the stock order"
                : "its options are unsafe for it, already set, or have no effect on it");
    }
}

static void take_withheld_inlining(const struct call *call, struct unit *unit,
                                   const struct plugin_report *report)
{
    const size_t index =
        call->unit_count == 1 ? 0 : strings_index(&report->withheld_units, unit->setup.source);
    if (index < report->withheld_reasons.count)
        inlining_withdraw(&unit->analysis, report->withheld_reasons.items[index]);
}

/* Replaces the decisions that were asked for by what the plugin says that it applied. */
static void take_report(struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis, const struct plugin_report *report)
{
    if (!analysis->probe.ran)
        function_table_from_report(setup, analysis, report, &(const struct strings){0});
    if (analysis->asks)
        function_table_add_asked(setup, analysis);
    struct clone_summary *const all = arena_alloc(analysis->code.count, sizeof *all);
    for (const struct plugin_entry *it = report->entries; it < report->entries + report->count;
         it++) {
        const struct function_record *const function = function_table_find(analysis, it->name);
        if (!function || !it->compiled)
            continue;
        struct clone_summary *const summary = &all[function - analysis->functions];
        summary->differ |= summary->clones++ > 0 && !applied_the_same(summary->entry, it);
        if (it->frame_size > summary->frame_size)
            summary->frame_size = it->frame_size;
        if (!summary->entry || it->applied)
            summary->entry = it;
    }
    for (size_t i = 0; i < analysis->code.count; i++) {
        struct function_record *const function = &analysis->functions[i];
        const bool by_model = function->origin == ORIGIN_MODEL;
        const bool network_chose_order = networks_choose_order(function->choices) && all[i].entry &&
                                         !*all[i].entry->note &&
                                         !networks_choose_order(all[i].entry->applied);
        function->evolved |= network_chose_order;
        take_clone_summary(function, &all[i]);
        /* Cache the order that the network chose, so that later compiles replay it without the
         * network until the function changes. */
        if (network_chose_order && by_model && !all[i].differ)
            function_cache_store(call, setup, analysis, function);
    }
}

static void take_sizes(struct unit_analysis *analysis, struct build_record *build)
{
    struct object object;
    struct hash contents;
    if (!file_hash(build->object, &contents) ||
        !object_read_path(build->object, analysis->asks, &object))
        return;
    build->object_hash = hash_to_string(contents);
    build->flash_size = object.flash_size;
    build->base_flash_size = analysis->probe.object.flash_size;
    for (size_t i = 0; i < analysis->code.count; i++)
        analysis->functions[i].size = 0;
    for (size_t i = 0; i < object.count; i++) {
        struct function_record *const function =
            function_table_find(analysis, object.symbols[i].origin);
        build->size += object.symbols[i].size;
        if (function)
            function->size += object.symbols[i].size;
        if (function && analysis->asks)
            object_add_features(&function->features, &object.symbols[i]);
    }
}

/* Brings the unit's decisions into line with what the compile really did. */
static void take_outcome(struct call *call, struct unit *unit, const struct outcome *outcome)
{
    if (unit->result.failed) {
        unit->analysis.note = call->detail;
        unit->analysis.file.decision = (struct decision){0};
        for (size_t i = 0; i < unit->analysis.code.count; i++)
            function_withdraw(&unit->analysis.functions[i], ORIGIN_NONE,
                              "the compile with decisions failed, so the plain one was used");
    } else if (outcome->report.units > 0) {
        const struct plugin_report report = report_for_unit(call, &unit->setup, &outcome->report);
        take_report(call, &unit->setup, &unit->analysis, &report);
        take_withheld_inlining(call, unit, &outcome->report);
    } else if (unit->job.asks || file_decision_has(&unit->job.file, KNOB_PROFILE)) {
        unit->analysis.note = NOTE_COMPILER_CACHE;
    }
    for (size_t i = 0; i < unit->analysis.code.count; i++)
        unit->result.changed += unit->analysis.functions[i].choices != NULL;
}

/* What is recorded of every compile, whether or not the unit was analysed. */
static struct rebuild_record describe_compile(const struct call *call, const struct unit *unit,
                                              const struct outcome *outcome)
{
    const char *const object = command_object(&call->command, unit->setup.source);
    struct hash id = unit->setup.options_hash;
    hash_add_string(&id, unit->setup.path);
    hash_add_string(&id, call->toolchain.name);
    return (struct rebuild_record){
        .id = hash_to_string(id),
        .unit = unit->setup.name,
        .source = unit->setup.path,
        .object = object ? path_absolute(object) : NULL,
        .compiler = call->toolchain.name,
        .model = unit->setup.model ? hash_to_string(unit->setup.model_id) : NULL,
        .note = unit->analysis.note,
        .outcome = unit->result.failed ? reason_name(REASON_ATTEMPT_FAILED) : "ok",
        /* One time for several sources, or with a link in it, says nothing about any of them. */
        .cpu_us = call->unit_count == 1 && object ? outcome->cpu_us : 0,
    };
}

static struct build_record describe_build(const struct call *call, struct unit *unit,
                                          const struct rebuild_record *compile,
                                          const struct plugin_report *report)
{
    static const char *const modes[2][2] = {{"plain", "lto"}, {"pgo", "pgo+lto"}};
    const bool lto = call->command.lto || file_decision_has(&unit->job.file, KNOB_LTO);
    const bool profiled =
        call->command.uses_profile || file_decision_has(&unit->job.file, KNOB_PROFILE);
    struct build_record build = {
        .id = compile->id,
        .unit = compile->unit,
        .source = compile->source,
        .source_hash = hash_to_string(unit->setup.source_hash),
        .object = compile->object,
        .compiler = compile->compiler,
        .options = strings_join(&call->command.options, " "),
        .cpu = host_cpu(),
        .mode = modes[profiled][lto],
        .language = unit->setup.cplusplus ? "c++" : "c",
        .objective = objective_names[unit->setup.objective],
        .effort = effort_names[unit->setup.effort],
        .tuned_cpu = unit->analysis.cpu.name,
        .cpu_reason = unit->analysis.cpu.reason,
        .padded = !unit->result.failed && branch_padding_option(call),
        .method = "file",
        .model = compile->model,
        .note = compile->note,
        .outcome = compile->outcome,
        .cpu_us = compile->cpu_us,
        .base_cpu_us = unit->analysis.probe.cpu_us,
        .choices = choices_copy(&unit->analysis.file.decision.choices),
        .origin = unit->analysis.file.decision.origin,
        .stale = unit->analysis.file.lost_profile,
        .functions = unit->analysis.functions,
        .count = unit->analysis.code.count,
    };
    const char *const plan_path = unit->setup.project.plan_path;
    if (plan_path)
        build.plan = hash_to_string(profile_plan_id(plan_path, &unit->setup.plan_text));
    build.covered = unit_profile_coverage(call, &unit->setup, report);
    if (getenv(TRIAL_FOLDER_VARIABLE))
        build.defined = planned_functions_keys(&unit->setup, &unit->analysis.code);
    if (call->toolchain.plugin)
        build.method = lto ? "link" : "plugin";
    for (size_t i = 0; i < unit->analysis.probe.object.count; i++)
        build.base_size += unit->analysis.probe.object.symbols[i].size;
    if (build.object)
        take_sizes(&unit->analysis, &build);
    return build;
}

/* Appends the unit's record to `records`, and updates the cache. */
static void record_unit_result(struct call *call, struct unit *unit, const struct outcome *outcome,
                               struct text *records)
{
    if (!unit->result.cache_hit)
        take_outcome(call, unit, outcome);
    const struct rebuild_record compile = describe_compile(call, unit, outcome);
    unit->result.record =
        unit->result.cache_hit
            ? (struct record){RECORD_REBUILD, .rebuild = compile}
            : (struct record){RECORD_BUILD,
                              .build = describe_build(call, unit, &compile, &outcome->report)};
    struct text text = {0};
    record_write(&unit->result.record, &text);
    text_append(records, text.data, text.length);
    if (!unit->result.cache_hit)
        unit_cache_store(call, unit, text);
    cache_note_latest(&call->cache, unit->setup.path, unit->setup.key);
    if (compile.object)
        cache_note_latest(&call->cache, compile.object, unit->setup.key);
}

void record_unit_results(struct call *call, const struct outcome *outcome, enum reason reason)
{
    uint64_t *const count = call->counts.of;
    struct text records = {0};
    count[COUNTER_LTO_LINKS] += call->command.lto && call->command.links && reason == REASON_NONE;
    for (size_t i = 0; i < call->unit_count; i++) {
        struct unit *const unit = &call->units[i];
        if (unit->setup.skipped != REASON_NONE)
            continue;
        if (reason != REASON_NONE && unit->result.cache_hit && !unit->result.failed) {
            unit_cache_invalidate(call, &unit->setup);
            continue;
        }
        unit->result.failed = reason != REASON_NONE;
        record_unit_result(call, unit, outcome, &records);
        count[COUNTER_COMPILES]++;
        count[COUNTER_UNIT_HITS] += unit->result.cache_hit;
        count[COUNTER_PROFILES_USED] +=
            file_decision_has(&unit->job.file, KNOB_PROFILE) && !unit->result.failed;
        count[COUNTER_PROFILES_STALE] += unit->job.file.lost_profile;
        count[COUNTER_PER_FILE] += !call->toolchain.plugin;
        count[COUNTER_UNITS_CHANGED] += !unit->result.failed && unit->result.changed > 0;
        count[COUNTER_FUNCTIONS_CHANGED] += unit->result.failed ? 0 : unit->result.changed;
    }
    if (records.length > 0 && !getenv(TRIAL_FOLDER_VARIABLE) &&
        !feedback_add(feedback_directory(&call->settings), &records))
        count[COUNTER_STORE_ERRORS]++;
}

static void write_log(const struct call *call, const char *path, enum reason reason)
{
    char when[32];
    const time_t now = time(NULL);
    struct tm parts;
    strftime(when, sizeof when, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    struct text line = {0};
    text_format(&line, "%s [%d] ", when, (int)getpid());
    const uint64_t *const count = call->counts.of;
    if (reason != REASON_NONE)
        text_format(&line, "%s (%s)", reason_is_fallback(reason) ? "fell back" : "passed through",
                    reason_name(reason));
    else
        text_format(&line, "compiled (%s, %ju changed)",
                    count[COUNTER_UNIT_HITS] ? "unit hit" : "analysed",
                    (uintmax_t)count[COUNTER_FUNCTIONS_CHANGED]);
    text_add_escaped(
        &line, string_format(": %s %s", call->compiler.path, strings_join(&call->arguments, " ")),
        "");
    const char *const detail = call->detail ? call->detail : call->command.cause;
    if (detail)
        text_add_escaped(&line, string_format(": %s", detail), "");
    text_add(&line, "\n");
    file_append(path, line.data, line.length);
}

static void log_sources(const struct call *call, enum reason reason)
{
    const struct command *const command = &call->command;
    const char *const directory = command->sources.count > 0 ? path_resolve(".") : NULL;
    for (size_t i = 0; directory && i < command->sources.count; i++) {
        const bool skipped = i < call->unit_count && call->units[i].setup.skipped != REASON_NONE;
        const enum reason own = skipped ? call->units[i].setup.skipped : reason;
        const char *const source = path_resolve(command->sources.items[i]);
        if (source && (own == REASON_NONE || reason_cure(own)))
            compile_log_add(&call->settings,
                            &(const struct compile_entry){(uint64_t)(call->started * 1e6),
                                                          file_size(source), own, source, directory,
                                                          command->cause ? command->cause : ""});
    }
}

void record_call_result(struct call *call, enum reason reason)
{
    call->counts.of[COUNTER_STORE_ERRORS] += !cache_flush(&call->cache);
    call->counts.reasons[reason] += reason != REASON_NONE;
    counters_add(&call->settings, &call->counts);
    if (!call->command.builds_nothing && !getenv(TRIAL_FOLDER_VARIABLE))
        log_sources(call, reason);
    const char *const log = settings_get(&call->settings, SETTING_LOG);
    if (log)
        write_log(call, log, reason);
}
