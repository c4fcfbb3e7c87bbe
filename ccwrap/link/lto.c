#include "ccwrap/link/lto.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "ccwrap/decide/file_decision.h"
#include "ccwrap/job.h"
#include "ccwrap/link/link.h"
#include "ccwrap/link/link_decision.h"
#include "ccwrap/link/report.h"
#include "ccwrap/scratch_compile.h"
#include "ccwrap/toolchain.h"
#include "predict/protocol/plugin_job.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool has_embedded_ir(struct bytes object)
{
    return lto_find_embedded(object, &(struct embedded_ir){0});
}

/* Whether the call is a link with such objects among its inputs. */
static bool links_embedded_ir(const struct call *call)
{
    struct link_command command;
    return call->command.links && call->command.other_inputs > 0 &&
           link_command_read(&call->arguments, &command) &&
           link_command_any_object(&command, has_embedded_ir);
}

bool lto_link_is_needed(struct call *call)
{
    if (settings_is(&call->settings, SETTING_DISABLE, "true") ||
        call->settings.problems.count > 0 || !links_embedded_ir(call))
        return false;
    if (call->toolchain.name)
        return true;
    call->cache = cache_of(&call->settings, false);
    return toolchain_find(call) == REASON_NONE;
}

/* Compiles a unit with its decisions, silently and with no side files, into machine code or IR. */
static bool compile_again(struct call *call, const struct unit *unit, bool to_ir, const char *path)
{
    struct child child = call_begin_command(call, true);
    child.streams = STREAMS_CAPTURED;
    child.time_limit = call_time_limit(call);
    struct plugin_job job = {
        .family = call->toolchain.family, .lto = to_ir, .relaxed = call->relaxed};
    const struct text lines = job_lines_with_answers(&unit->job);
    plugin_job_add_unit(&job, unit->setup.source, &lines);
    const bool attached = plugin_attach(&child, call->toolchain.plugin, &job);
    const struct strings file_options = file_decision_options(call);
    strings_extend(&child.arguments, &file_options);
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
                        !strings_contain(&call->command.options, "-fno-semantic-interposition") &&
                        !strings_contain(&call->command.options, "-Ofast"),
        .digest = linkage.digest,
        .contents = bytes_map(ir_path)};
    lto_report_compile(call, &unit->setup, &ir);
    return lto_embed(path, &ir);
}

/* Copies and then renames, so that the output is never half written. */
static bool replace_output(const char *output, const char *replacement)
{
    const char *const target = path_resolve(output);
    const char *const beside = string_format("%s.mlcc-%d", target ? target : output, (int)getpid());
    const bool done = target && file_copy(replacement, beside) && rename(beside, target) == 0;
    unlink(beside);
    return done;
}

/* The output of the user's command lacks LTO, but would look up to date to the build system. */
static void remove_if_interrupted(const char *output)
{
    if (signals_interrupted())
        unlink(output);
}

static const char *scratch_object(const char *folder, size_t unit)
{
    return string_format("%s/unit%zu.o", folder, unit);
}

static void finish_compile(struct call *call, const char *folder)
{
    for (size_t i = 0; i < call->unit_count; i++) {
        struct unit *const unit = &call->units[i];
        const char *const object = command_object(&call->command, unit->setup.source);
        const char *const copy = scratch_object(folder, i);
        if (!file_decision_has(&unit->job.file, KNOB_LTO) || !file_copy(object, copy))
            continue;
        if (embed_ir(call, unit, copy) && replace_output(object, copy))
            continue;
        remove_if_interrupted(object);
        unit->analysis.note = "it is left out of LTO: its IR could not be made";
        call->counts.reasons[REASON_ATTEMPT_FAILED]++;
    }
}

/* A call that compiles and links has left no objects, so they are made again. */
static bool replace_sources(struct call *call, const char *folder, struct link_command *command)
{
    size_t next = 0;
    for (struct link_word *it = command->words;
         it < command->words + command->count && next < call->unit_count; it++) {
        const struct unit *const unit = &call->units[next];
        if (!string_equal(it->file, unit->setup.source))
            continue;
        const char *const object = scratch_object(folder, next++);
        if (!compile_again(call, unit, false, object) ||
            (file_decision_has(&unit->job.file, KNOB_LTO) && !embed_ir(call, unit, object)))
            return false;
        *it = (struct link_word){.text = object, .for_linker = true, .file = object};
    }
    return next == call->unit_count;
}

static void finish_link(struct call *call, const char *folder)
{
    const char *const output = call->command.output ? call->command.output : "a.out";
    /* The base name becomes that of a library's first symbol version. */
    const char *const linked = string_format("%s/output/%s", folder, path_base(output));
    struct link_command command;
    struct link_inputs inputs = {0};
    if (!file_is_regular(output))
        return;
    const struct link_decision decided = link_decide(call, output);
    const bool done =
        decided.decision.choices.of[KNOB_LTO] && directory_make(path_directory(linked)) &&
        link_command_read(&call->arguments, &command) && replace_sources(call, folder, &command) &&
        lto_link(call, &command, folder, linked, &inputs) && replace_output(output, linked);
    call->counts.of[COUNTER_LTO_LINKS] += done;
    if (!done)
        remove_if_interrupted(output);
    if (signals_interrupted())
        return;
    lto_report_link(call, &inputs, output);
    link_record_result(call, &decided, &inputs, done);
}

void lto_finish(struct call *call)
{
    bool wants_lto = false;
    for (size_t i = 0; i < call->unit_count; i++)
        wants_lto |= file_decision_has(&call->units[i].job.file, KNOB_LTO);
    /* A profile is collected before LTO, and serves builds with and without it. */
    if (call->mode.counts_folder ||
        (call->unit_count > 0 && (call->command.lto || !call->toolchain.plugin)) ||
        (!wants_lto && !links_embedded_ir(call)))
        return;
    const char *const temporary = getenv("TMPDIR");
    char *const folder = path_join(temporary && *temporary ? temporary : P_tmpdir, "mlcc-XXXXXX");
    if (!mkdtemp(folder))
        return;
    if (call->command.links)
        finish_link(call, folder);
    else
        finish_compile(call, folder);
    directory_remove(folder);
}
