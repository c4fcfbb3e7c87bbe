#include "ccwrap/link/unit_objects.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/decide/predict_function.h"
#include "ccwrap/job.h"
#include "ccwrap/link/report.h"
#include "ccwrap/scratch_compile.h"
#include "predict/protocol/plugin_job.h"

#include <string.h>

static const char trimming_mark[] = ".mlcc.trim";

bool object_has_embedded_ir(struct bytes object)
{
    return lto_find_embedded(object, &(struct embedded_ir){0});
}

bool object_is_marked_for_trimming(struct bytes object)
{
    return elf_section_bytes(object, trimming_mark).data != NULL;
}

/* After LTO has inlined them in other ways, the functions that got no decision in their own file
 * can gain from the plugin's passes too. */
static void add_size_passes(const struct call *call, struct text *lines)
{
    const struct reserved_knobs reserved = knobs_reserved_by(&call->command.options);
    struct decision decision = {.scope = SCOPE_FUNCTION, .function = "*"};
    size_defaults_add(call, &decision.choices);
    decision_restrict(&decision, call->toolchain.family, &reserved);
    if (!choices_is_empty(&decision.choices) && !strstr(text_string(lines), "function\t*\t"))
        plugin_job_decision(lines, &decision, false);
}

/* Compiles a unit with its decisions, silently and with no side files, into machine code or IR. */
static bool compile_again(struct call *call, const struct unit *unit, bool to_ir, const char *path)
{
    struct child child = call_begin_command(call, true);
    child.streams = STREAMS_CAPTURED;
    child.time_limit = call_time_limit(call);
    struct plugin_job job = {.family = call->toolchain.family,
                             .lto = to_ir || call->command.lto,
                             .relaxed = call->relaxed};
    struct text lines = job_lines_with_answers(&unit->job);
    if (to_ir && file_decision_has(&unit->job.file, KNOB_TRIM))
        add_size_passes(call, &lines);
    plugin_job_add_unit(&job, unit->setup.source, &lines);
    const bool attached =
        !call->toolchain.plugin || plugin_attach(&child, call->toolchain.plugin, &job);
    const struct strings file_options = file_decision_options(call);
    strings_extend(&child.arguments, &file_options);
    const struct strings whole_file = strings_split(choices_to_string(&unit->job.options), " ");
    strings_extend(&child.arguments, &whole_file);
    if (to_ir)
        strings_add(&child.arguments, "-flto=auto");
    /* GCC's IR is reproducible only with a seed, which must differ between files. */
    if (to_ir && call->toolchain.family == FAMILY_GCC)
        strings_add(&child.arguments, string_format("-frandom-seed=%s", unit->setup.name));
    strings_add(&child.arguments, "-o");
    strings_add(&child.arguments, path);
    scratch_add_arguments(&child, call, "-w -c", unit->setup.source, unit->setup.cplusplus);
    const bool done = attached && call_run(call, &child);
    plugin_detach(&child);
    return done;
}

/* Compiles the unit to IR, and embeds that in the scratch object at `path`. */
static bool embed_ir(struct call *call, const struct unit *unit, const char *path)
{
    const char *const ir_path = string_format("%s.ir.o", path);
    struct linkage linkage;
    if (!compile_again(call, unit, true, ir_path) || !linkage_read(bytes_map(path), &linkage))
        return false;
    const struct embedded_ir ir = {
        .compiler = call->toolchain.name,
        .unit = unit->setup.name,
        .interposable = call->toolchain.family == FAMILY_GCC &&
                        !file_decision_has(&unit->job.file, KNOB_BIND_LOCAL) &&
                        !strings_contain(&call->command.options, "-fno-semantic-interposition") &&
                        !strings_contain(&call->command.options, "-Ofast"),
        .digest = linkage.digest,
        .contents = bytes_map(ir_path)};
    lto_report_compile(call, &unit->setup, &ir);
    return lto_embed(path, &ir);
}

bool unit_object_is_unfinished(const struct unit *unit)
{
    return file_decision_has(&unit->job.file, KNOB_LTO) ||
           file_decision_has(&unit->job.file, KNOB_TRIM);
}

/* The compiler's own LTO objects are left as they are. */
bool unit_object_finish(struct call *call, const struct unit *unit, const char *path)
{
    struct text mark = {0};
    text_add(&mark, "trim");
    return call->command.lto ||
           ((!file_decision_has(&unit->job.file, KNOB_TRIM) ||
             elf_add_discarded_section(path, trimming_mark, &mark)) &&
            (!file_decision_has(&unit->job.file, KNOB_LTO) || embed_ir(call, unit, path)));
}

bool unit_objects_replace_sources(struct call *call, const char *folder,
                                  struct link_command *command)
{
    size_t next = 0;
    for (struct link_word *it = command->words;
         it < command->words + command->count && next < call->unit_count; it++) {
        const struct unit *const unit = &call->units[next];
        if (!string_equal(it->file, unit->setup.source))
            continue;
        const char *const object = string_format("%s/unit%zu.o", folder, next++);
        if (!compile_again(call, unit, false, object) || !unit_object_finish(call, unit, object))
            return false;
        *it = (struct link_word){.text = object, .for_linker = true, .file = object};
    }
    return next == call->unit_count;
}
