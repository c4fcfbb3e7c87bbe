#include "ccwrap/trial/trial_log.h"

#include "base/array.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/files/undo.h"
#include "base/intercept_protocol.h"
#include "base/trial_protocol.h"
#include "ccwrap/decide/unit_profile.h"
#include "ccwrap/link/link_command.h"
#include "ccwrap/toolchain.h"

#include <stdlib.h>
#include <string.h>

/* Reads the call's command, and returns whether it writes an object or a program of the build. */
static bool reads_as_output(const struct call *call, struct command *command)
{
    const enum reason reason = command_read(&call->arguments, call->compiler.cplusplus, command);
    return reason != REASON_QUERY && reason != REASON_PREPROCESS && reason != REASON_NO_OBJECT &&
           reason != REASON_CONFIGURE;
}

/* The absolute path of what the source with this index is compiled to, or NULL. A command with no
 * source takes 0. */
static const char *output_of(const struct command *command, size_t index)
{
    const char *const source =
        index < command->sources.count ? command->sources.items[index] : NULL;
    const char *output = source ? command_object(command, source) : command->output;
    if (!output && command->links && (source || command->other_inputs > 0))
        output = command->output ? command->output : "a.out";
    return output ? path_absolute(output) : NULL;
}

static void add_profile_runtime(const struct call *call, bool is_library, struct strings *arguments)
{
    struct call identified = *call;
    identified.cache = cache_of(&call->settings, false);
    identified.command = (struct command){0};
    const enum reason reason = toolchain_find(&identified);
    cache_flush(&identified.cache);
    if (reason != REASON_NONE)
        return;
    const bool gcc = identified.toolchain.family == FAMILY_GCC;
    const struct strings wrapped = strings_split(TRIAL_WRAPPED_FUNCTIONS, " ");
    if (is_library && gcc)
        strings_add(arguments, "-Wl,--wrap=exit,--undefined=__wrap_exit");
    const char *const words[] = {
        string_format("-Wl,--wrap=%s", strings_join(&wrapped, ",--wrap=")),
        "-Wl,--undefined=mlcc_save_module", "-Xlinker",
        layout_path(gcc ? LAYOUT_GCC_PROFILE_RUNTIME : LAYOUT_CLANG_PROFILE_RUNTIME),
        gcc ? "-lgcov" : "-fcreate-profile"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        strings_add(arguments, words[i]);
    if (is_library && gcc)
        strings_add(arguments, "-ldl");
}

/* The counters' runtime needs the C library. libtool names that itself, after -nostdlib. */
static bool links_libc(const struct link_command *link)
{
    return !link_command_has(link, "-nostdlib -nodefaultlibs -nolibc") ||
           link_command_has(link, "-lc -shared");
}

static void log_linked_files(const struct call *call, const struct link_command *link)
{
    struct text lines = {0};
    for (const struct link_word *it = link->words; it < link->words + link->count; it++) {
        if (!it->file || !string_matches(it->file, "*.o *.a *.so *.so.*"))
            continue;
        text_add_escaped(&lines, path_resolve(it->file), "");
        text_add(&lines, "\n");
    }
    file_append(path_join(call->mode.private_folder, TRIAL_LINKED), text_string(&lines),
                lines.length);
}

void trial_adjust_link(struct call *call)
{
    struct command command;
    if (!call->mode.private_folder || getenv(COMPILER_LOOP_MARKER) ||
        !reads_as_output(call, &command) || !command.links)
        return;
    struct strings arguments = {0};
    for (size_t i = 0; i < call->arguments.count; i++) {
        const char *const word = call->arguments.items[i];
        const bool forwarded = i > 0 && string_after(call->arguments.items[i - 1], "-X");
        if (forwarded || !string_matches(word, "-s -Wl,-s -Wl,--strip-all"))
            strings_add(&arguments, word);
    }
    if (call->mode.counts_folder) {
        struct link_command link;
        link_command_read(&arguments, &link);
        log_linked_files(call, &link);
        if (!strings_contain(&arguments, "-r") && links_libc(&link))
            add_profile_runtime(call, link_command_has(&link, "-shared"), &arguments);
    }
    call->arguments = arguments;
}

void trial_log_outputs(const struct call *call)
{
    const char *const log = getenv(TRIAL_UNDO_VARIABLE);
    struct command command;
    if (!log || getenv(COMPILER_LOOP_MARKER) || !reads_as_output(call, &command))
        return;
    struct undo_entries entries = {0};
    for (size_t i = 0; i == 0 || i < command.sources.count; i++) {
        const char *const output = output_of(&command, i);
        if (output)
            undo_add(&entries, (struct undo_entry){.action = UNDO_REMOVE_OUTPUT, .path = output});
    }
    undo_write(log, &entries);
}

static const char *log_folder(void)
{
    return getenv(getenv(TRIAL_FOLDER_VARIABLE) ? TRIAL_FOLDER_VARIABLE : TRIAL_WATCH_VARIABLE);
}

static void append_to(const char *name, const struct text *text)
{
    if (text->length > 0)
        file_append(path_join(log_folder(), name), text->data, text->length);
}

void trial_note_intercepted(const char *program)
{
    const bool named = string_matches(path_base(program), "mlcc* mlc++*") &&
                       !string_equal(program, INTERCEPT_NAME);
    if (!named && log_folder())
        file_append(path_join(log_folder(), TRIAL_INTERCEPTED), "", 0);
}

static void add_counted(const struct call *call, const struct unit_setup *setup, const char *fields,
                        struct text *counted)
{
    const char *const last = strrchr(fields, '\t');
    if (!last)
        return;
    text_format(counted, "%s\t%.*s\t", unit_profile_counts_name(call, setup), (int)(last - fields),
                fields);
    text_add_escaped(counted, path_absolute(string_unescape(string_copy(last + 1))), "");
    text_add(counted, "\n");
}

void trial_log_profile(const struct call *call, const struct plugin_report *report)
{
    struct text counted = {0};
    struct text branches = {0};
    struct text graphs = {0};
    struct text not_atomic = {0};
    for (const struct unit *unit = call->units;
         log_folder() && unit < call->units + call->unit_count; unit++) {
        const size_t before = counted.length;
        for (const struct plugin_profile_entry *it = report->profile_entries;
             it < report->profile_entries + report->profile_entry_count; it++) {
            if (call->unit_count > 1 && !string_equal(it->unit, unit->setup.source))
                continue;
            if (string_equal(it->kind, "counted"))
                add_counted(call, &unit->setup, it->fields, &counted);
            else if (string_matches(it->kind, "branches graph"))
                text_format(string_equal(it->kind, "graph") ? &graphs : &branches, "%s\n",
                            it->fields);
        }
        if (counted.length > before && !unit_profile_counts_atomically(call))
            text_format(&not_atomic, "%s\n", unit->setup.path);
    }
    append_to(TRIAL_COUNTED, &counted);
    append_to(TRIAL_BRANCHES, &branches);
    append_to(TRIAL_GRAPHS, &graphs);
    append_to(TRIAL_NOT_ATOMIC, &not_atomic);
}

void trial_log_call(const struct call *call, enum reason reason)
{
    if (!log_folder() || reason == REASON_NESTED)
        return;
    const struct command *const command = &call->command;
    struct text text = {0};
    struct text quoted = {0};
    for (size_t i = 0; i < command->options.count; i++)
        text_format(&quoted, " %s", string_quote(command->options.items[i]));
    for (size_t i = 0; i == 0 || i < command->sources.count; i++) {
        const char *const source = i < command->sources.count ? command->sources.items[i] : NULL;
        const struct call_record record = {
            .id = "",
            .source = source ? path_absolute(source) : NULL,
            .output = output_of(command, i),
            .directory = path_resolve("."),
            .quoted_options = text_string(&quoted),
            .driver = call->compiler.path,
            .options = plan_configuration(&command->options),
            .outcome = reason_name(reason),
            .note = call->detail,
        };
        record_write(&(const struct record){RECORD_CALL, .call = record}, &text);
    }
    for (size_t i = 0; i < call->unit_count; i++)
        if (call->units[i].result.record.kind == RECORD_BUILD)
            record_write(&call->units[i].result.record, &text);
    if (call->link_record.id)
        record_write(&(const struct record){RECORD_LINK, .link = call->link_record}, &text);
    append_to(TRIAL_LOG, &text);
}
