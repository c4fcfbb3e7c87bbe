#include "ccwrap/decide/libc.h"

#include "base/files/file.h"
#include "base/files/path.h"

/* The folder of glibc's headers for a 64-bit target, or NULL. Each of its headers includes this
 * one. */
static const char *glibc_folder(const struct strings *headers)
{
    for (size_t i = 0; i < headers->count; i++)
        if (string_matches(headers->items[i], "*/gnu/stubs-64.h"))
            return path_directory(path_directory(headers->items[i]));
    return NULL;
}

void libc_reserve_knobs(struct call *call, const struct unit_analysis *analysis)
{
    const char *const folder = glibc_folder(&analysis->code.headers);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        call->reserved.of[knob] |=
            knob_has(knob, KNOB_NEEDS_GLIBC) && (!folder || call->command.freestanding);
    /* Before version 2.32, glibc does not say whether a process has one thread. */
    call->reserved.of[KNOB_INLINE_STDIO] |=
        folder && !file_is_regular(path_join(folder, "sys/single_threaded.h"));
}

/* A plan with a line for all links has settled what `allow` leaves open. */
bool libc_may_inline_stdio(const struct unit_setup *setup, const struct unit_analysis *analysis)
{
    const struct decision *const line = plan_find_file(&analysis->plan, setup->name);
    const struct consent consent = settings_consent(&setup->project.settings);
    return (line && line->choices.of[KNOB_INLINE_STDIO]) ||
           (!plan_find_link(&analysis->plan, "*") && consent_has(&consent, "inline-stdio"));
}
