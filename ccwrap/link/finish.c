#include "ccwrap/link/finish.h"
#include "base/array.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "ccwrap/link/link_decision.h"
#include "ccwrap/link/relink.h"
#include "ccwrap/link/report.h"
#include "ccwrap/link/unit_objects.h"
#include "ccwrap/toolchain.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *output_of(const struct call *call)
{
    return call->command.output ? call->command.output : "a.out";
}

bool link_may_have_decision(struct call *call)
{
    struct link link;
    if (call->command.other_inputs == 0 || command_is_feature_test(&call->command) ||
        !link_begin(call, output_of(call), &link))
        return false;
    if (call->toolchain.name)
        return true;
    call->cache = cache_of(&call->settings, false);
    return toolchain_find(call) == REASON_NONE;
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

/* The output of the user's command lacks its decision, but would look up to date to the build
 * system. */
static void remove_if_interrupted(const char *output)
{
    if (signals_interrupted())
        unlink(output);
}

/* The caller removes the folder. NULL if it cannot be made. */
static const char *make_scratch_folder(void)
{
    const char *const temporary = getenv("TMPDIR");
    return mkdtemp(path_join(temporary && *temporary ? temporary : P_tmpdir, "mlcc-XXXXXX"));
}

static void finish_object(struct call *call, struct unit *unit)
{
    const char *const object = command_object(&call->command, unit->setup.source);
    const char *const folder = make_scratch_folder();
    const char *const copy = folder ? path_join(folder, "unit.o") : NULL;
    if (copy && file_copy(object, copy) &&
        !(unit_object_finish(call, unit, copy) && replace_output(object, copy))) {
        remove_if_interrupted(object);
        unit->analysis.note = "it is left out of LTO: its IR could not be made";
        call->counts.reasons[REASON_ATTEMPT_FAILED]++;
    }
    if (folder)
        directory_remove(folder);
}

static void count_decision(struct call *call, const struct choices *done)
{
    static const struct {
        enum knob_name knob;
        enum counter counter;
    } counters[] = {{KNOB_LTO, COUNTER_LTO_LINKS},
                    {KNOB_ALLOCATOR, COUNTER_ALLOCATOR_LINKS},
                    {KNOB_HUGE_PAGES, COUNTER_HUGE_PAGE_LINKS},
                    {KNOB_BIND_LOCAL, COUNTER_LOCAL_LINKS},
                    {KNOB_TRIM, COUNTER_TRIMMED_LINKS}};
    for (size_t i = 0; i < COUNT_OF(counters); i++)
        call->counts.of[counters[i].counter] += done->of[counters[i].knob] != 0;
}

static void finish_link(struct call *call, struct link *link)
{
    /* The base name becomes that of a library's first symbol version. */
    link->scratch_output = string_format("%s/output/%s", link->folder, path_base(link->output));
    const bool examined = directory_make(path_directory(link->scratch_output)) &&
                          unit_objects_replace_sources(call, link->folder, &link->command) &&
                          relink_examine(call, link);
    if (examined)
        link_decide(call, link);
    const char *const better = examined ? relink(call, link) : NULL;
    if (!better || !replace_output(link->output, better)) {
        if (!examined || better) {
            strings_add(&link->notes, "it could not be linked again, so the plain link was kept");
            call->counts.reasons[REASON_ATTEMPT_FAILED]++;
        }
        link->decision.choices = (struct choices){0};
        remove_if_interrupted(link->output);
    }
    if (signals_interrupted())
        return;
    count_decision(call, &link->decision.choices);
    link_report(call, link);
}

void link_finish(struct call *call)
{
    /* A profile is collected before the link's decisions, and serves builds with and without them.
     */
    if (call->mode.counts_folder)
        return;
    for (size_t i = 0; !call->command.links && i < call->unit_count; i++)
        if (!call->command.lto && unit_object_is_unfinished(&call->units[i]))
            finish_object(call, &call->units[i]);
    struct link link;
    if (!call->command.links || !file_is_regular(output_of(call)) ||
        !link_begin(call, output_of(call), &link) || !(link.folder = make_scratch_folder()))
        return;
    finish_link(call, &link);
    directory_remove(link.folder);
}
