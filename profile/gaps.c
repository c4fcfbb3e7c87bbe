#include "profile/gaps.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "predict/protocol/plugin_protocol.h"

#include <string.h>

const char *gaps_explain_build_failure(const char *message)
{
    if (strstr(message, "libclang_rt.profile"))
        return "Clang's profile library is missing; install its libclang-rt-dev package";
    if (strstr(message, "__gcov") || strstr(message, "__llvm_profile"))
        return "the build links without mlcc; make mlcc its compiler, or with CMake's launcher "
               "also set CMAKE_C_LINKER_LAUNCHER";
    return string_format("the instrumented build failed: %s", message);
}

static struct strings read_events(const struct session *session)
{
    struct text text = {0};
    file_read(session_path(session, TRIAL_PROCESSES), &text);
    return strings_split(text_string(&text), "\n");
}

/* The name of each process whose last event is its start. */
static struct strings lost_processes(const struct session *session)
{
    const struct strings events = read_events(session);
    struct strings by_process = {0};
    for (size_t i = 0; i < events.count; i++) {
        const char *const event = events.items[i];
        const size_t digits = strspn(event + 1, "0123456789");
        strings_add(&by_process, string_format("%.*s %012zu %c%s", (int)digits, event + 1, i,
                                               *event, event + 1 + digits));
    }
    strings_sort(&by_process);
    struct strings names = {0};
    for (size_t i = 0; i < by_process.count; i++) {
        const char *const line = by_process.items[i];
        const char *const event = strchr(strchr(line, ' ') + 1, ' ') + 1;
        const bool last = i + 1 == by_process.count ||
                          strncmp(line, by_process.items[i + 1], strcspn(line, " ") + 1) != 0;
        if (last && *event == TRIAL_PROCESS_STARTED)
            strings_add(&names, string_trim(string_copy(event + 1)));
    }
    strings_sort(&names);
    return names;
}

void gaps_add_lost_processes(const struct session *session, struct strings *warnings)
{
    const struct strings names = lost_processes(session);
    for (size_t first = 0, end = 0; first < names.count; first = end) {
        while (end < names.count && string_equal(names.items[end], names.items[first]))
            end++;
        strings_add(
            warnings,
            string_format(
                "the counts of %zu process%s of '%s' are missing. A process cannot save them if it "
                "crashes, gets SIGKILL, or changes to another user; stop it with SIGTERM or "
                "SIGINT, and run it as the user that it would change to",
                end - first, end - first > 1 ? "es" : "", names.items[first]));
    }
}

void gaps_add_uncounted_sources(const struct trial_log *log, const struct program *program,
                                struct strings *warnings)
{
    for (const struct build_record *it = log->builds; it < log->builds + log->build_count; it++) {
        if (strstr(it->mode, "pgo") || !it->note || !file_is_regular(it->source))
            continue;
        const char *const warning = string_format(
            "%s is not profiled: %s", path_relative(it->source, program->root), it->note);
        if (!strings_contain(warnings, warning))
            strings_add(warnings, warning);
    }
}

bool gaps_are_all_secrets(const struct trial_log *log)
{
    bool any = false;
    for (const struct build_record *it = log->builds; it < log->builds + log->build_count; it++) {
        if (strstr(it->mode, "pgo"))
            return false;
        any |= it->note && strstr(it->note, PROTOCOL_SECRET_FILE_NOTE);
    }
    return any;
}

bool gaps_has_races(const struct session *session)
{
    const struct strings events = read_events(session);
    bool threads = false;
    for (size_t i = 0; i < events.count; i++)
        threads |= *events.items[i] == TRIAL_PROCESS_SAVED_THREADS;
    return threads && file_size(session_path(session, TRIAL_NOT_ATOMIC)) > 0;
}

const char *gaps_explain_empty(const struct session *session,
                               const struct counted_functions *functions)
{
    for (size_t i = 0; i < functions->count; i++)
        if (functions->items[i].ran)
            return NULL;
    struct strings lost = {0};
    gaps_add_lost_processes(session, &lost);
    if (lost.count > 0)
        return string_format("the profile is empty: %s", lost.items[0]);
    if (functions->count == 0)
        return "the profile is empty: no source could be instrumented";
    return read_events(session).count > 0
               ? "the profile is empty: the workload ran none of the instrumented functions"
               : "the profile is empty: the workload ran no program that the build made. It may "
                 "have run an installed copy";
}
