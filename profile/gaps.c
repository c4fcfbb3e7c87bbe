#include "profile/gaps.h"

#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "predict/protocol/plugin_protocol.h"

#include <string.h>
#include <sys/stat.h>

const char *gaps_explain_build_failure(const char *message)
{
    if (strstr(message, "libclang_rt.profile"))
        return "Clang's profile library is missing; install its libclang-rt-dev package";
    if (strstr(message, "__gcov") || strstr(message, "__llvm_profile"))
        return string_format(
            "a link of the build lacks the counters' library. If it bypasses mlcc, make mlcc its "
            "compiler, or with CMake's launcher also set CMAKE_C_LINKER_LAUNCHER. If it runs ld "
            "itself or has no C library, list its sources under 'exclude' in mlcc.conf. %s",
            message);
    return string_format("the instrumented build failed: %s", message);
}

static const char *own_pgo_option(const char *words)
{
    const struct strings list = strings_split(words ? words : "", " \t\n'\"=");
    for (size_t i = 0; i < list.count; i++)
        if (string_matches(list.items[i], "-fprofile-use -fprofile-instr-use -fauto-profile "
                                          "-fprofile-sample-use -fbranch-probabilities"))
            return list.items[i];
    return NULL;
}

const char *gaps_explain_own_pgo(const char *command, const struct trial_log *log)
{
    const char *option = own_pgo_option(command);
    for (size_t i = 0; !option && i < log->call_count; i++)
        if (log->calls[i].source && trial_log_output(&log->calls[i]))
            option = own_pgo_option(log->calls[i].quoted_options);
    return option ? string_format("the build already uses a profile of its own, with %s; build "
                                  "without that option for 'mlcc profile'",
                                  option)
                  : NULL;
}

void gaps_add_stale_inputs(const struct session *session, const char *root, struct timespec since,
                           struct strings *warnings)
{
    enum { MOST_NAMED = 5 };
    struct text text = {0};
    file_read(session_path(session, TRIAL_LINKED), &text);
    struct strings linked = strings_split(text_string(&text), "\n");
    strings_sort_unique(&linked);
    struct strings named = {0};
    size_t count = 0;
    for (size_t i = 0; i < linked.count; i++) {
        const char *const path = string_unescape(string_copy(linked.items[i]));
        struct stat status;
        if (path_is_within(path, root) && stat(path, &status) == 0 &&
            time_compare(status.st_mtim, since) < 0 && count++ < MOST_NAMED)
            strings_add(&named, path_relative(path, root));
    }
    if (count > 0)
        strings_add(warnings,
                    string_format("the build linked %s%s without building that again, so that code "
                                  "has no profile; give --clean CMD, with a command after which "
                                  "the build makes everything anew",
                                  strings_join(&named, ", "),
                                  count > MOST_NAMED
                                      ? string_format(" and %zu more", count - MOST_NAMED)
                                      : ""));
}

const char *gaps_explain_unusable_folder(const struct session *session, enum family family)
{
    return string_matches(session->folder, family == FAMILY_GCC ? "*%p* *%q{*" : "*%*")
               ? string_format("the compiler's counters take the '%%' in '%s' for a pattern; set "
                               "MLCC_DIR to a folder without one",
                               session->state)
               : NULL;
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

static const char how_counts_are_lost[] =
    "A process cannot save them if it crashes, gets SIGKILL, or changes to another user; stop it "
    "with SIGTERM or SIGINT, and run it as the user that it would change to";

const char *gaps_explain_lost_server(const struct session *session,
                                     const struct processes *processes, bool must_have_counters)
{
    const struct strings events = read_events(session);
    for (size_t i = 0; i < processes->count; i++) {
        const char *const id = string_format("%d ", (int)processes->items[i]);
        for (size_t at = events.count; at-- > 0;) {
            const char *const name = string_after(events.items[at] + 1, id);
            if (name)
                return *events.items[at] == TRIAL_PROCESS_STARTED
                           ? string_format("the counts of the server '%s' are missing. %s", name,
                                           how_counts_are_lost)
                           : NULL;
        }
    }
    return must_have_counters ? "the server is no program that the build made; it may be an "
                                "installed copy"
                              : NULL;
}

void gaps_add_lost_processes(const struct session *session, struct strings *warnings)
{
    const struct strings names = lost_processes(session);
    for (size_t first = 0, end = 0; first < names.count; first = end) {
        while (end < names.count && string_equal(names.items[end], names.items[first]))
            end++;
        strings_add(warnings, string_format("the counts of %zu process%s of '%s' are missing. %s",
                                            end - first, end - first > 1 ? "es" : "",
                                            names.items[first], how_counts_are_lost));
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
