#include "ccwrap/record/unit_records.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/host.h"
#include "cache/feedback/feedback.h"
#include "ccwrap/decide/branch_padding.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/planned_functions.h"
#include "ccwrap/decide/unit_profile.h"
#include "ccwrap/probe.h"
#include "ccwrap/record/applied.h"
#include "ccwrap/unit_cache.h"
#include "extract/elf/object.h"
#include "predict/profile_format/profile_table.h"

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
    if (call->mode.private_folder)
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
        applied_take_outcome(call, unit, outcome);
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
    if (records.length > 0 && !call->mode.private_folder &&
        !feedback_add(feedback_directory(&call->settings), &records))
        count[COUNTER_STORE_ERRORS]++;
}
