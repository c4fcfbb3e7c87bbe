#include "profile/collect.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/files/walk.h"
#include "base/trial_protocol.h"
#include "profile/gaps.h"
#include "profile/samples/sampled_counts.h"

#include <string.h>

bool file_mentions_any(const char *path, const char *names, bool whole)
{
    const uint64_t mark = arena_mark();
    const struct strings list = strings_split(names, " ");
    struct text contents = {0};
    bool found = false;
    file_read(path, &contents);
    for (size_t i = 0; !found && contents.length > 0 && i < list.count; i++)
        found =
            memmem(contents.data, contents.length, list.items[i], strlen(list.items[i]) + whole);
    arena_release(mark);
    return found;
}

static bool starts_threads(const char *path)
{
    return file_mentions_any(path, "pthread_create thrd_create", true) ||
           file_mentions_any(path, "_M_start_thread GOMP_parallel __kmpc_fork_call", false);
}

bool profile_may_have_threads(const struct engine *engine)
{
    for (size_t i = 0; i < engine->plain_log.call_count; i++) {
        const char *const output = trial_log_output(&engine->plain_log.calls[i]);
        if (output && starts_threads(output))
            return true;
    }
    return false;
}

bool profile_sources_start_threads(const char *top)
{
    const struct walk files = walk_folder(top, NULL, WALK_VERSION_CONTROL " */CMakeFiles");
    for (const struct walk_entry *it = files.items; it < files.items + files.count; it++)
        if (S_ISREG(it->status.st_mode) &&
            string_matches(path_suffix(it->path), ".[cChH] .cc .[ch]pp .[ch]xx .hh") &&
            file_mentions_any(
                it->path, "pthread_create thrd_create std::thread std::jthread std::async", false))
            return true;
    return false;
}

struct build_step *profile_steps_of(const struct program *program, const struct strings *only,
                                    size_t *count)
{
    struct build_step *steps = NULL;
    *count = 0;
    for (size_t i = 0; i < program->unit_count; i++)
        if (!only || strings_contain(only, program->units[i].step.source))
            *ARENA_PUSH(steps, *count) = program->units[i].step;
    return steps;
}

/* Atomic counters make a run several times slower, so only a program with threads gets them. If
 * neither its options nor its sources show that, it is known only when it has been linked. */
bool profile_make_atomic_if_threaded(struct engine *engine, void (*announce)(const char *step))
{
    struct text text = {0};
    file_read(session_path(&engine->session, TRIAL_NOT_ATOMIC), &text);
    const struct strings sources = strings_split(text_string(&text), "\n");
    if (sources.count == 0 || !profile_may_have_threads(engine))
        return true;
    size_t count;
    const struct build_step *const steps = profile_steps_of(&engine->program, &sources, &count);
    announce("building again with atomic counters, because the program can start threads; "
             "--threads saves the first build");
    engine->builder.threaded = true;
    return directory_remove(session_path(&engine->session, TRIAL_NOT_ATOMIC)) &&
           builder_run(&engine->builder, BUILD_INSTRUMENTED, steps, count,
                       &(struct trial_log){0}) == BUILD_DONE;
}

static bool draft(struct engine *engine, struct counted_functions *functions,
                  struct profile_options options, struct profile_summary *summary)
{
    if (!profile_draft(&engine->session, &engine->program, functions, options))
        return false;
    summary->functions = functions->count;
    for (size_t i = 0; i < functions->count; i++)
        summary->functions_run += functions->items[i].ran;
    return true;
}

bool profile_infer(struct engine *engine, const struct line_samples *samples,
                   struct profile_summary *summary)
{
    struct counted_functions functions = counted_begin_runs(&engine->session, &engine->program);
    return sampled_counts_infer(&engine->session, engine->program.family, samples, &functions,
                                summary->warnings) &&
           draft(engine, &functions, (struct profile_options){.is_from_samples = true}, summary);
}

bool profile_collect(struct engine *engine, const struct profile_runs *runs,
                     struct profile_options options, struct profile_summary *summary)
{
    const struct session *const session = &engine->session;
    const char *const unusable = gaps_explain_unusable_folder(session, engine->program.family);
    if (unusable)
        return error_set("%s", unusable);
    struct counted_functions functions = counted_begin_runs(session, &engine->program);
    if (!runs->run(runs->context) || !counted_read(session, &engine->program, &functions))
        return false;
    const char *const empty = gaps_explain_empty(session, &functions);
    if (empty)
        return error_set("%s", empty);
    gaps_add_lost_processes(session, summary->warnings);
    if (runs->race_warning && gaps_has_races(session))
        strings_add(summary->warnings, runs->race_warning);
    return draft(engine, &functions, options, summary);
}
