#include "ccwrap/link/link.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "ccwrap/link/checks.h"
#include "predict/protocol/plugin_job.h"

#include <string.h>

/* The user's command may have needed a response file for its length, and these are longer. */
static bool write_response_file(const char *path, const struct strings *arguments)
{
    struct text text = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        text_add(&text, "\"");
        for (const char *at = arguments->items[i]; *at; at++)
            text_format(&text, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
        text_add(&text, "\"\n");
    }
    return directory_remove(path) && file_append(path, text.data, text.length);
}

static struct child begin_link(const struct call *call, const char *output)
{
    struct child child = call_begin_command(call, false);
    struct call as_lto_link = *call;
    as_lto_link.command.lto = true;
    child.time_limit = call_time_limit(&as_lto_link);
    child.streams = STREAMS_CAPTURED;
    strings_add(&child.environment, "LC_ALL=C");
    strings_add(&child.arguments, "-w");
    strings_add(&child.arguments, "-o");
    strings_add(&child.arguments, output);
    return child;
}

static bool run_link(struct call *call, struct child *child, const char *folder,
                     const struct strings *arguments)
{
    const char *const response = path_join(folder, "arguments");
    strings_add(&child->arguments, string_format("@%s", response));
    return write_response_file(response, arguments) && call_run(call, child);
}

/* Given twice, -t makes GNU ld name the members of archives too. */
static bool trace_plain_link(struct call *call, const struct link_command *command,
                             const char *folder, const char *output, struct link_inputs *inputs)
{
    struct strings arguments = strings_split("-Wl,-t,-t", " ");
    for (size_t i = 0; i < command->count; i++)
        link_word_add(&arguments, command->words[i].text, command->words[i].for_linker);
    struct child child = begin_link(call, output);
    if (!run_link(call, &child, folder, &arguments))
        return false;
    *inputs = link_inputs_read(command, text_string(&child.output[0]));
    return true;
}

/* Returns the link's messages if it fails, and otherwise NULL. */
static const char *link_with_ir(struct call *call, const struct link_command *command,
                                const char *folder, const char *output,
                                const struct link_inputs *inputs)
{
    struct child child = begin_link(call, output);
    strings_add(&child.arguments, "-flto=auto");
    struct strings arguments = strings_split("-Wl,--no-demangle", " ");
    /* Nothing else keeps this pass of LLVM's from making branches of selects at the link. */
    if (call->toolchain.family == FAMILY_CLANG && strstr(call->toolchain.name, "-x86_64-"))
        strings_add(&arguments, "-Wl,-plugin-opt=-x86-cmov-converter=false");
    /* GCC's decisions take effect at the link. Clang's have already taken effect in the
     * compiles. */
    const bool needs_plugin = call->toolchain.family == FAMILY_GCC && call->toolchain.plugin;
    const struct plugin_job job = {
        .family = call->toolchain.family, .lto = true, .hot_lines = call->mode.hot_lines};
    const bool done = (!needs_plugin || plugin_attach(&child, call->toolchain.plugin, &job)) &&
                      link_inputs_substitute(inputs, command, folder, &arguments) &&
                      run_link(call, &child, folder, &arguments);
    plugin_detach(&child);
    if (done)
        return NULL;
    return child.output[1].length > 0 ? text_string(&child.output[1]) : error_last();
}

bool lto_link(struct call *call, const struct link_command *command, const char *folder,
              const char *output, struct link_inputs *inputs)
{
    *inputs = (struct link_inputs){0};
    struct dynamic_interface plain;
    if (!trace_plain_link(call, command, folder, output, inputs) || !dynamic_read(output, &plain))
        return false;
    const struct lto_checks checks = lto_checks_start(inputs);
    lto_check_inputs(&checks, command, &call->toolchain, &plain);
    bool tried = false;
    /* Each try that is refused leaves out at least one more file. */
    for (; lto_files_remaining(inputs) > 0 && !signals_interrupted(); tried = true) {
        struct dynamic_interface optimised;
        const char *const errors = link_with_ir(call, command, folder, output, inputs);
        if (errors || !dynamic_read(output, &optimised)) {
            lto_check_errors(&checks, errors ? errors : "its output is not an ELF file");
            call->counts.reasons[REASON_ATTEMPT_FAILED] += lto_files_remaining(inputs) == 0;
        } else if (lto_check_result(&checks, &plain, &optimised)) {
            return true;
        }
    }
    /* The user's map file must describe the link whose output is kept, which is the plain one. */
    if (tried && link_command_values(command, "Map").count > 0)
        trace_plain_link(call, command, folder, output, &(struct link_inputs){0});
    return false;
}
