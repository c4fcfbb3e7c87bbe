#include "ccwrap/job.h"

#include "predict/decision/plugin_job.h"

void job_write(const struct call *call, struct unit *unit)
{
    const struct function_record *const functions = unit->record.functions;
    const char *any = unit->others;
    for (size_t i = 0; !any && i < unit->record.count; i++)
        any = functions[i].flags;
    unit->job = (struct text){0};
    text_append(&unit->job, unit->file_job.data, unit->file_job.length);
    /* Under LTO, excluded code must be marked for the link even if nothing changes here. */
    if (call->toolchain.plugin && (any || unit->job.length > 0 || call->command.lto))
        text_append(&unit->job, unit->exclusions.data, unit->exclusions.length);
    if (!any)
        return;
    if (!call->toolchain.plugin) {
        text_add(&unit->job, any);
        return;
    }
    /* Where a stem or the last line could speak for a function, it needs a line to stay as it is.
     */
    const bool guessed = unit->cplusplus && !unit->probed;
    for (size_t i = 0; i < unit->record.count; i++)
        if (functions[i].flags || guessed)
            plugin_job_line(&unit->job, functions[i].name,
                            functions[i].flags ? functions[i].flags : "",
                            functions[i].flags && (unit->verified || functions[i].tuned));
    if (unit->others)
        plugin_job_line(&unit->job, "*", unit->others, false);
}
