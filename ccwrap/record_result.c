#include "ccwrap/record_result.h"

#include "base/arena.h"
#include "base/file.h"
#include "base/host.h"
#include "base/path.h"
#include "base/trial_protocol.h"
#include "cache/feedback.h"
#include "ccwrap/function_table.h"
#include "ccwrap/networks.h"
#include "ccwrap/probe.h"
#include "ccwrap/unit_cache.h"
#include "extract/object.h"
#include "predict/decision/plugin_protocol.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static struct plugin_report part_about(const struct call *call, const struct unit *unit,
                                       const struct plugin_report *whole)
{
    struct plugin_report part = {0};
    for (size_t i = 0; i < whole->count; i++)
        if (call->unit_count == 1 || string_equal(whole->entries[i].unit, unit->source))
            *ARENA_PUSH(part.entries, part.count) = whole->entries[i];
    return part;
}

/* What the plugin said of a function and its clones. */
struct findings {
    const struct plugin_entry *entry; /* one with a decision, if any has */
    size_t clones;
    bool differ;
};

static void take_findings(struct function_record *function, const struct findings *findings)
{
    const struct plugin_entry *const entry = findings->entry;
    if (!entry) {
        function_withdraw(function, ORIGIN_NONE, NOTE_NO_CODE);
        return;
    }
    if (*entry->applied && !function->flags)
        function->origin = ORIGIN_PLAN; /* by the line for all others */
    if (findings->clones == 1 && *entry->trace)
        function->trace = entry->trace;
    if (*entry->applied) {
        function->flags = entry->applied;
        if (*entry->note)
            function->note =
                string_format("part of its decision is withheld, because %s", entry->note);
    } else if (string_after(entry->note, PROTOCOL_USER_NOTE)) {
        function_withdraw(function, ORIGIN_USER, entry->note);
    } else if (*entry->note) {
        function_withdraw(function, ORIGIN_NONE, entry->note);
    } else {
        function_withdraw(function, ORIGIN_NONE,
                          function->evolved
                              ? "the network chose the stock order"
                              : "the options are unsafe for it, already set, or idle");
    }
}

/* Replaces the decisions that were asked for by what the plugin says that it applied. */
static void take_report(struct call *call, struct unit *unit, const struct plugin_report *report)
{
    if (!unit->probed)
        function_table_from_report(unit, report, &(const struct strings){0});
    struct findings *const all = arena_alloc(unit->record.count, sizeof *all);
    for (const struct plugin_entry *it = report->entries; it < report->entries + report->count;
         it++) {
        const struct function_record *const function = unit_function(unit, it->name);
        if (!function || !it->compiled)
            continue;
        struct findings *const findings = &all[function - unit->record.functions];
        findings->differ |=
            findings->clones++ > 0 && !string_equal(findings->entry->applied, it->applied);
        if (!findings->entry || *it->applied)
            findings->entry = it;
    }
    for (size_t i = 0; i < unit->record.count; i++) {
        struct function_record *const function = &unit->record.functions[i];
        const bool by_model = string_equal(function->origin, ORIGIN_MODEL);
        const bool chosen = networks_choose_order(function->flags) && all[i].entry &&
                            !*all[i].entry->note && !networks_choose_order(all[i].entry->applied);
        function->evolved |= chosen;
        take_findings(function, &all[i]);
        /* Until the function changes, its order is run again without the network. */
        if (chosen && by_model && !all[i].differ)
            function_cache_store(call, unit, i);
    }
}

static void take_sizes(struct unit *unit, const char *path)
{
    struct object object;
    struct hash contents;
    if (!file_hash(path, &contents) || !object_read_path(path, false, &object))
        return;
    unit->record.object_hash = hash_to_string(contents);
    for (size_t i = 0; i < unit->record.count; i++)
        unit->record.functions[i].size = 0;
    for (size_t i = 0; i < object.count; i++) {
        struct function_record *const function = unit_function(unit, object.symbols[i].origin);
        unit->record.size += object.symbols[i].size;
        if (function)
            function->size += object.symbols[i].size;
    }
}

static void describe_build(struct call *call, struct unit *unit, const struct outcome *outcome)
{
    static const char *const modes[2][2] = {{"plain", "lto"}, {"pgo", "pgo+lto"}};
    const bool lto = call->command.lto || unit->lto;
    struct record *const record = &unit->record;
    record->source_hash = hash_to_string(unit->source_hash);
    record->options = strings_join(&call->command.options, " ");
    record->cpu = host_cpu();
    record->language = unit->cplusplus ? "c++" : "c";
    record->mode = modes[call->command.uses_profile || unit->profiled][lto];
    record->objective = objective_names[unit->objective];
    record->effort = effort_names[unit->effort];
    record->method = "file";
    if (call->toolchain.plugin)
        record->method = lto ? "link" : "plugin";
    record->base_cpu_us = unit->plain_us;
    if (unit->failed) {
        record->note = call->detail;
        record->flags = record->origin = NULL;
        for (size_t i = 0; i < record->count; i++)
            function_withdraw(&record->functions[i], ORIGIN_NONE,
                              "the compile with decisions did not stand");
    } else if (outcome->report.units > 0) {
        const struct plugin_report report = part_about(call, unit, &outcome->report);
        take_report(call, unit, &report);
    }
    for (size_t i = 0; i < record->count; i++)
        unit->changed += record->functions[i].flags != NULL;
    if (record->object)
        take_sizes(unit, record->object);
}

/* Writes the unit's record to `records`, and updates the cache. */
static void record_unit_result(struct call *call, struct unit *unit, const struct outcome *outcome,
                               struct text *records)
{
    const char *const object = command_object(&call->command, unit->source);
    struct hash id = unit->options_hash;
    hash_add_string(&id, unit->path);
    hash_add_string(&id, call->toolchain.name);

    struct record *const record = &unit->record;
    record->kind = unit->cache_hit ? RECORD_REBUILD : RECORD_BUILD;
    record->id = hash_to_string(id);
    record->unit = unit->name;
    record->source = unit->path;
    record->object = object ? path_absolute(object) : NULL;
    record->compiler = call->toolchain.name;
    record->model = unit->model ? hash_to_string(unit->model_id) : NULL;
    record->outcome = unit->failed ? reason_name(REASON_ATTEMPT_FAILED) : "ok";
    /* One time for several sources, or with a link in it, says nothing about any of them. */
    record->cpu_us = call->unit_count == 1 && object ? outcome->cpu_us : 0;
    if (!unit->cache_hit)
        describe_build(call, unit, outcome);

    struct text text = {0};
    record_write(record, &text);
    text_append(records, text.data, text.length);
    if (!unit->cache_hit)
        unit_cache_store(call, unit, text);
    cache_note_latest(&call->cache, unit->path, unit->key);
    if (record->object)
        cache_note_latest(&call->cache, record->object, unit->key);
}

void record_unit_results(struct call *call, const struct outcome *outcome, enum reason reason)
{
    uint64_t *const count = call->counts.of;
    struct text records = {0};
    count[COUNTER_LTO_LINKS] += call->command.lto && call->command.links && reason == REASON_NONE;
    for (size_t i = 0; i < call->unit_count; i++) {
        struct unit *const unit = &call->units[i];
        if (unit->skipped != REASON_NONE)
            continue;
        if (reason != REASON_NONE && unit->cache_hit && !unit->failed) {
            unit_cache_invalidate(call, unit);
            continue;
        }
        unit->failed = reason != REASON_NONE;
        record_unit_result(call, unit, outcome, &records);
        count[COUNTER_COMPILES]++;
        count[COUNTER_UNIT_HITS] += unit->cache_hit;
        count[COUNTER_PROFILES_USED] += unit->profiled && !unit->failed;
        count[COUNTER_PROFILES_STALE] += unit->lost_profile;
        count[COUNTER_PER_FILE] += !call->toolchain.plugin;
        count[COUNTER_UNITS_CHANGED] += !unit->failed && unit->changed > 0;
        count[COUNTER_FUNCTIONS_CHANGED] += unit->failed ? 0 : unit->changed;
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
        text_format(&line, "%s (%s)", reason_is_trouble(reason) ? "fell back" : "passed through",
                    reason_name(reason));
    else
        text_format(&line, "compiled (%s, %ju changed)",
                    count[COUNTER_UNIT_HITS] ? "unit hit" : "analysed",
                    (uintmax_t)count[COUNTER_FUNCTIONS_CHANGED]);
    text_add_escaped(
        &line, string_format(": %s %s", call->compiler.path, strings_join(&call->arguments, " ")),
        "");
    if (call->detail)
        text_add_escaped(&line, string_format(": %s", call->detail), "");
    text_add(&line, "\n");
    file_append(path, line.data, line.length);
}

void record_call_result(struct call *call, enum reason reason)
{
    call->counts.of[COUNTER_STORE_ERRORS] += !cache_flush(&call->cache);
    call->counts.reasons[reason] += reason != REASON_NONE;
    counters_add(&call->settings, &call->counts);
    const char *const log = settings_get(&call->settings, SETTING_LOG);
    if (log)
        write_log(call, log, reason);
}
