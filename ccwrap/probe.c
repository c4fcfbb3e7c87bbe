#include "ccwrap/probe.h"

#include "ccwrap/database_entry.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/job.h"
#include "ccwrap/recorded_command.h"
#include "ccwrap/scratch_compile.h"
#include "extract/source/limits.h"
#include "predict/protocol/plugin_protocol.h"

#include <stdlib.h>

enum reason unit_read_source(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis)
{
    struct child child = compiler_scratch_run(&call->compiler);
    /* A function must keep its hash on another line, at another path and on another day. Tracking
     * macros only serves diagnostics, and takes time. */
    const char *const mode =
        string_format("-E -w %s -D__LINE__=1 -D__FILE__=\"\" -D__BASE_FILE__=\"\" -D__DATE__=\"\" "
                      "-D__TIME__=\"\" "
                      "-D__TIMESTAMP__=\"\"",
                      call->toolchain.family == FAMILY_GCC ? "-ftrack-macro-expansion=0" : "");
    scratch_add_arguments(&child, call, mode, setup->source, setup->cplusplus);
    const bool failed_before = call->run_failed;
    bool done = call_run(call, &child);
    if (!done) {
        call->run_failed = failed_before;
        child = compiler_scratch_run(&call->compiler); /* an #if may have tested __LINE__ */
        scratch_add_arguments(&child, call, "-E -w", setup->source, setup->cplusplus);
        done = call_run(call, &child);
    }
    if (done && !limits_allow(&child.output[0], setup->cplusplus))
        return call_note_error(call, REASON_TOO_LARGE);
    if (!done || !source_read(&child.output[0], setup->cplusplus, &analysis->code))
        return call_note_error(call, REASON_ANALYSIS_FAILED);

    analysis->preprocessed = child.output[0];
    if (strings_contain(&analysis->code.headers, "/dev/stdin"))
        return REASON_SPECIAL_FILE;
    function_table_start(analysis);
    return REASON_NONE;
}

/* The IR features are those of the function's largest clone. */
static void take_report(const struct unit_analysis *analysis, const struct plugin_report *report)
{
    for (size_t i = 0; i < report->count; i++) {
        const struct plugin_entry *const entry = &report->entries[i];
        struct function_record *const function = function_table_find(analysis, entry->name);
        if (!function || !entry->compiled)
            continue;
        if (entry->frame_size > function->base_frame_size)
            function->frame_size = function->base_frame_size = entry->frame_size;
        struct features clone = function->features;
        if (features_parse(entry->features, GROUP_IR, &clone) &&
            clone.of[IR_INSTRUCTIONS] >= function->features.of[IR_INSTRUCTIONS])
            function->features = clone;
        if (*entry->note) {
            function->ineligible = 1;
            function->note = entry->note;
            function->origin =
                string_after(entry->note, PROTOCOL_USER_NOTE) ? ORIGIN_USER : ORIGIN_NONE;
        }
    }
}

/* An asm label gives a function a symbol that only the plugin's report can trace back. */
static struct function_record *function_of(const struct unit_analysis *analysis,
                                           const struct object_symbol *symbol,
                                           const struct plugin_report *report)
{
    struct function_record *const function = function_table_find(analysis, symbol->origin);
    for (size_t i = 0; !function && i < report->count; i++)
        if (string_equal(report->entries[i].symbol, symbol->origin))
            return function_table_find(analysis, report->entries[i].name);
    return function;
}

static void take_object(const struct unit_analysis *analysis, const struct object *object,
                        const struct plugin_report *report)
{
    for (size_t i = 0; i < object->count; i++) {
        struct function_record *const function = function_of(analysis, &object->symbols[i], report);

        if (function) {
            object_add_features(&function->features, &object->symbols[i]);
            function->size += object->symbols[i].size;
        }
    }
}

/* A record from the function cache has the features of an earlier probe. */
static void clear_probe_features(struct unit_analysis *analysis)
{
    for (size_t i = 0; i < analysis->code.count; i++) {
        analysis->functions[i].features = analysis->code.functions[i].features;
        analysis->functions[i].size = 0;
        analysis->functions[i].ineligible = 0;
        analysis->functions[i].frame_size = analysis->functions[i].base_frame_size = 0;
    }
}

/* Whether the probe can be the user's own command. The compiler appends to the files that the two
 * variables name, so with either set, that command may run only once. */
static bool can_probe_in_place(const struct call *call)
{
    return call->unit_count == 1 && !call->command.links && call->command.other_inputs == 0 &&
           !getenv("DEPENDENCIES_OUTPUT") && !getenv("SUNPRO_DEPENDENCIES");
}

static bool run_probe(struct call *call, const struct unit_setup *setup,
                      struct unit_analysis *analysis, struct child *child)
{
    if (!can_probe_in_place(call))
        return scratch_compile(call, setup, "", true, child, &analysis->probe.object);
    recorded_command_finish(call, &(const struct strings){0}, &child->arguments);
    child->streams = STREAMS_DEFERRED;
    call->probe_wrote_outputs = true;
    return call_run(call, child) && object_read_path(command_object(&call->command, setup->source),
                                                     true, &analysis->probe.object);
}

enum reason unit_probe(struct call *call, const struct unit_setup *setup,
                       struct unit_analysis *analysis, struct plugin_report *report)
{
    struct child child = call->toolchain.remote && can_probe_in_place(call)
                             ? call_begin_command(call, true)
                             : compiler_scratch_run(&call->compiler);
    if (can_probe_in_place(call))
        database_entry_begin_own(call, &child.arguments);
    struct plugin_job job = {
        .family = call->toolchain.family, .observe = true, .relaxed = call->relaxed};
    struct text lines = {0};
    job_add_user_limits(setup, analysis, &lines);
    plugin_job_add_unit(&job, setup->source, &lines);
    const bool done =
        (!call->toolchain.plugin || plugin_attach(&child, call->toolchain.plugin, &job)) &&
        run_probe(call, setup, analysis, &child);
    *report = plugin_detach(&child);
    if (!done)
        return call_note_error(call, REASON_ANALYSIS_FAILED);
    if (call->probe_wrote_outputs)
        call->probe = child;
    analysis->probe.ran = true;
    analysis->rounding = report->rounding;
    analysis->probe.has_diagnostics = child.output[0].length + child.output[1].length > 0;
    analysis->probe.cpu_us = (uint64_t)(child.cpu_seconds * 1e6);
    struct strings emitted = {0};
    for (size_t i = 0; !call->toolchain.plugin && i < analysis->probe.object.count; i++)
        strings_add(&emitted, analysis->probe.object.symbols[i].origin);
    function_table_from_report(setup, analysis, report, &emitted);
    return REASON_NONE;
}

void unit_take_probe(struct unit_analysis *analysis, const struct plugin_report *report)
{
    clear_probe_features(analysis);
    take_report(analysis, report);
    take_object(analysis, &analysis->probe.object, report);
}
