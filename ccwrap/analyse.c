#include "ccwrap/analyse.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "extract/object.h"
#include "predict/plugin.h"
#include "predict/protocol.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Adds the user's options that affect code, then `mode`, then one C source. No file is written. */
static void add_private_arguments(struct child *child, const struct call *call, const char *mode,
                                  const char *source)
{
    const struct strings words = strings_split(mode, " ");
    strings_extend(&child->arguments, &call->command.options);
    strings_extend(&child->arguments, &words);
    strings_add(&child->arguments, "-xc");
    strings_add(&child->arguments, source);
}

enum reason unit_read_source(struct call *call, struct unit *unit)
{
    struct child child = compiler_private_run(&call->compiler);
    /* A function must keep its hash on another line, at another path and on another day. Tracking
     * macros only serves diagnostics, and takes time. */
    add_private_arguments(
        &child, call,
        "-E -w -ftrack-macro-expansion=0 -D__LINE__=1 -D__FILE__=\"\" "
        "-D__BASE_FILE__=\"\" -D__DATE__=\"\" -D__TIME__=\"\" -D__TIMESTAMP__=\"\"",
        unit->source);
    bool done = call_run(call, &child);
    if (!done) {
        child = compiler_private_run(&call->compiler); /* an #if may have tested __LINE__ */
        add_private_arguments(&child, call, "-E -w", unit->source);
        done = call_run(call, &child);
    }
    if (!done || !source_read(&child.output[0], &unit->code))
        return call_explain(call, REASON_ANALYSIS_FAILED);

    if (strings_contain(&unit->code.headers, "/dev/stdin"))
        return REASON_SPECIAL_FILE;

    unit->record.count = unit->code.count;
    unit->record.functions = arena_alloc(unit->code.count, sizeof *unit->record.functions);
    for (size_t i = 0; i < unit->code.count; i++) {
        const struct source_function *const function = &unit->code.functions[i];
        unit->record.functions[i] = (struct function_record){
            .name = function->name,
            .hash = hash_to_string(function->hash),
            .origin = ORIGIN_NONE,
            .line = function->line,
            .features = function->features,
        };
    }
    return REASON_NONE;
}

struct function_record *unit_function(const struct unit *unit, const char *name)
{
    const struct source_function *const function = source_find(&unit->code, name);
    return function ? &unit->record.functions[function - unit->code.functions] : NULL;
}

/* The IR features are those of the function's largest clone. */
static void take_report(struct unit *unit, const struct plugin_report *report)
{
    for (size_t i = 0; i < report->count; i++) {
        const struct plugin_entry *const entry = &report->entries[i];
        struct function_record *const function = unit_function(unit, entry->name);
        if (!function)
            continue;
        struct features clone = function->features;
        if (features_parse(entry->features, GROUP_IR, &clone) &&
            clone.of[IR_INSTRUCTIONS] >= function->features.of[IR_INSTRUCTIONS])
            function->features = clone;
        if (*entry->note) {
            function->held = 1;
            function->note = entry->note;
            function->origin =
                string_after(entry->note, PROTOCOL_USER_NOTE) ? ORIGIN_USER : ORIGIN_NONE;
        }
    }
}

/* An asm label gives a function a symbol that only the plugin's report can trace back. */
static struct function_record *function_of(const struct unit *unit,
                                           const struct object_symbol *symbol,
                                           const struct plugin_report *report)
{
    struct function_record *const function = unit_function(unit, symbol->origin);
    for (size_t i = 0; !function && i < report->count; i++)
        if (string_equal(report->entries[i].symbol, symbol->origin))
            return unit_function(unit, report->entries[i].name);
    return function;
}

static void take_object(struct unit *unit, const struct object *object,
                        const struct plugin_report *report)
{
    for (size_t i = 0; i < object->count; i++) {
        struct function_record *const function = function_of(unit, &object->symbols[i], report);
        unit->record.base_size += object->symbols[i].size;
        if (function) {
            object_add_features(&function->features, &object->symbols[i]);
            function->size += object->symbols[i].size;
        }
    }
}

/* A recalled function brings the features of an earlier probe. */
static void clear_probe_features(struct unit *unit)
{
    for (size_t i = 0; i < unit->record.count; i++) {
        unit->record.functions[i].features = unit->code.functions[i].features;
        unit->record.functions[i].size = 0;
        unit->record.functions[i].held = 0;
    }
}

/* The compiler appends to the files that these variables name, so it may see them only once. */
static bool can_probe_in_place(const struct call *call)
{
    return call->unit_count == 1 && !call->command.links && call->command.other_inputs == 0 &&
           !getenv("DEPENDENCIES_OUTPUT") && !getenv("SUNPRO_DEPENDENCIES");
}

static bool run_probe(struct call *call, const struct unit *unit, struct child *child,
                      struct object *object)
{
    if (can_probe_in_place(call)) {
        strings_extend(&child->arguments, &call->arguments);
        child->streams = STREAMS_DEFERRED;
        call->probe_wrote_outputs = true;
        return call_run(call, child) &&
               object_read_path(command_object(&call->command, unit->source), true, object);
    }
    const int fd = child->shared[2] = file_anonymous();
    if (fd < 0)
        return false;
    add_private_arguments(child, call, string_format("-c -o /dev/fd/%d", fd), unit->source);
    const bool done = call_run(call, child) && object_read(fd, true, object);
    close(fd);
    return done;
}

enum reason unit_probe(struct call *call, struct unit *unit)
{
    struct child child = compiler_private_run(&call->compiler);
    struct object object = {0};
    const bool done =
        (!call->toolchain.plugin || plugin_attach(&child, call->toolchain.plugin,
                                                  &(const struct plugin_job){.observe = true})) &&
        run_probe(call, unit, &child, &object);
    const struct plugin_report report = plugin_detach(&child);
    if (!done)
        return call_explain(call, REASON_ANALYSIS_FAILED);
    if (call->probe_wrote_outputs)
        call->probe = child;
    unit->probed = true;
    unit->probe_spoke = child.output[1].length > 0;
    unit->plain_us = (uint64_t)(child.cpu_seconds * 1e6);
    clear_probe_features(unit);
    take_report(unit, &report);
    take_object(unit, &object, &report);
    return REASON_NONE;
}

bool call_has_loose_float(struct call *call)
{
    struct child child = compiler_private_run(&call->compiler);
    add_private_arguments(&child, call, "-E -dM -w", "/dev/null");
    if (!call_run(call, &child))
        return true;
    const char *const macros = text_string(&child.output[0]);
    return strstr(macros, "#define __GCC_IEC_559 0") || strstr(macros, "#define __FP_FAST_FMA") ||
           !strstr(macros, "#define __FLT_EVAL_METHOD__ 0");
}
