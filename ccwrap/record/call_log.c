#include "ccwrap/record/call_log.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/compile_log.h"

#include <time.h>
#include <unistd.h>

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
    if (!call->command.builds_nothing && !call->mode.private_folder)
        log_sources(call, reason);
    const char *const log = settings_get(&call->settings, SETTING_LOG);
    if (log)
        write_log(call, log, reason);
}
