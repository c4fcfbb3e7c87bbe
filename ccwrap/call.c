#include "ccwrap/call.h"

#include "base/error.h"

const char *const effort_names[] = {"quick", "standard", "thorough"};

enum reason call_note_error(struct call *call, enum reason reason)
{
    call->detail = string_copy(error_last());
    return reason;
}

struct child call_begin_command(const struct call *call, bool with_launcher)
{
    struct child child = {.path = call->compiler.path};
    const char *marker = call->compiler.marker;
    if (with_launcher && call->launcher.count > 0) {
        child.path = call->launcher.items[0];
        strings_extend(&child.arguments, &call->launcher);
        strings_add(&child.arguments, call->compiler.path);
        marker = marker ? marker : COMPILER_LOOP_MARKER "=";
    } else {
        strings_add(&child.arguments, call->compiler.name);
    }
    if (marker)
        strings_add(&child.environment, marker);
    return child;
}

bool call_run(struct call *call, struct child *child)
{
    cache_close(&call->cache);
    const bool done = child_run(child);
    call->run_failed |= !done;
    return done;
}

/* Generous, because a limit that a loaded machine can reach would make builds differ. */
double call_time_limit(const struct call *call)
{
    const double least_seconds = 300;
    const double unknown_seconds = 1800;
    const double times_plain = 30;
    const struct settings *const settings =
        call->unit_count > 0 ? &call->units[0].setup.project.settings : &call->settings;
    uint64_t given;
    if (string_to_number(settings->of[SETTING_TIMEOUT].value, &given))
        return (double)given;
    if (call->command.lto && call->command.links)
        return 0; /* a whole program can take hours */
    double limit = 0;
    for (size_t i = 0; i < call->unit_count; i++) {
        const struct unit *const unit = &call->units[i];
        const uint64_t plain_us =
            unit->result.cache_hit ? unit->job.plain_us : unit->analysis.probe.cpu_us;
        const double plain_seconds = (double)plain_us * 1e-6;
        limit += plain_seconds > 0 ? least_seconds + times_plain * plain_seconds : unknown_seconds;
    }
    return limit;
}
