#include "ccwrap/trial_log.h"

#include "base/file.h"
#include "base/path.h"
#include "base/trial_protocol.h"

#include <stdlib.h>

void trial_adjust_link(struct call *call)
{
    if (!getenv(TRIAL_FOLDER_VARIABLE) || getenv(COMPILER_LOOP_MARKER))
        return;
    struct command command;
    const enum reason reason = command_read(&call->arguments, call->compiler.cplusplus, &command);
    if (!command.links || reason == REASON_QUERY || reason == REASON_PREPROCESS ||
        reason == REASON_NO_OBJECT || reason == REASON_CONFIGURE)
        return;
    struct strings arguments = {0};
    for (size_t i = 0; i < call->arguments.count; i++) {
        const char *const word = call->arguments.items[i];
        const bool forwarded = i > 0 && string_after(call->arguments.items[i - 1], "-X");
        if (forwarded || !string_matches(word, "-s -Wl,-s -Wl,--strip-all"))
            strings_add(&arguments, word);
    }
    const char *const runtime = getenv(TRIAL_RUNTIME_VARIABLE);
    if (runtime && !strings_contain(&arguments, "-r"))
        strings_add(&arguments, runtime);
    call->arguments = arguments;
}

void trial_log_call(const struct call *call, enum reason reason)
{
    const char *const folder =
        getenv(getenv(TRIAL_FOLDER_VARIABLE) ? TRIAL_FOLDER_VARIABLE : TRIAL_WATCH_VARIABLE);
    if (!folder || reason == REASON_NESTED)
        return;
    const struct command *const command = &call->command;
    struct text text = {0};
    for (size_t i = 0; i == 0 || i < command->sources.count; i++) {
        const char *const source = i < command->sources.count ? command->sources.items[i] : NULL;
        const char *output = source ? command_object(command, source) : command->output;
        if (!output && command->links && (source || command->other_inputs > 0))
            output = command->output ? command->output : "a.out";
        const struct call_record record = {
            .id = "",
            .source = source ? path_absolute(source) : NULL,
            .output = output ? path_absolute(output) : NULL,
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
    file_append(path_join(folder, TRIAL_LOG), text.data, text.length);
}
