#include "cli/last_build.h"

#include "base/arena.h"
#include "base/files/path.h"
#include "cache/decisions/cache.h"
#include "cli/coverage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t longest_pause = UINT64_C(30) * 60 * 1000000;

static int by_source_then_newest(const void *left, const void *right)
{
    const struct compile_entry *const a = left;
    const struct compile_entry *const b = right;
    const int order = strcmp(a->source, b->source);
    return order ? order
                 : (a->microseconds < b->microseconds) - (a->microseconds > b->microseconds);
}

static const char *why_plan_is_ignored(const struct settings *settings, const char *source)
{
    struct cache cache = cache_of(settings, true);
    struct build_record record;
    const char *const why = cache_find_latest(&cache, source, &record) && record.note
                                ? string_after(record.note, NOTE_PLAN_IGNORED)
                                : NULL;
    const char *const copy = why ? string_copy(why) : NULL;
    cache_close(&cache);
    return copy;
}

static struct last_build summarise(struct compile_entry *entries, size_t count,
                                   const struct project *project)
{
    struct last_build build = {.root = project->root};
    double bytes[REASON_COUNT] = {0};
    const struct compile_entry *largest[REASON_COUNT] = {0};
    double all = 0;
    if (count == 0)
        return build;
    qsort(entries, count, sizeof *entries, by_source_then_newest);
    for (const struct compile_entry *it = entries; it < entries + count; it++) {
        if (it > entries && string_equal(it[-1].source, it->source))
            continue;
        build.sources++;
        build.optimised += it->reason == REASON_NONE;
        all += (double)it->bytes + 1;
        bytes[it->reason] += (double)it->bytes + 1;
        if (!largest[it->reason] || it->bytes > largest[it->reason]->bytes)
            largest[it->reason] = it;
    }
    if (largest[REASON_NONE])
        build.plan_ignored = why_plan_is_ignored(&project->settings, largest[REASON_NONE]->source);
    build.share = bytes[REASON_NONE] / all;
    for (enum reason i = REASON_NONE + 1; i < REASON_COUNT; i++)
        if (largest[i] && (!build.example || bytes[i] > bytes[build.example->reason]))
            build.example = largest[i];
    return build;
}

struct last_build last_build_of(const struct project *project)
{
    struct compile_entry *entries;
    const size_t count = compile_log_read(&project->settings, &entries);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!path_is_within(entries[i].source, project->root) &&
            !path_is_within(entries[i].directory, project->root))
            continue;
        if (kept > 0 && entries[i].microseconds > entries[kept - 1].microseconds + longest_pause)
            kept = 0;
        entries[kept++] = entries[i];
    }
    struct last_build build = summarise(entries, kept, project);
    if (build.optimised > 0 && project->plan_path)
        build.bypassed_link =
            coverage_measure(project->plan_path, &project->settings).bypassed_link;
    return build;
}

struct last_build last_build_since(const struct project *project, double started)
{
    struct compile_entry *entries;
    const size_t count = compile_log_read(&project->settings, &entries);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if ((double)entries[i].microseconds >= started * 1e6)
            entries[kept++] = entries[i];
    return summarise(entries, kept, project);
}

const char *last_build_sentence(const struct last_build *build)
{
    if (build->sources == 0)
        return "No source of this project has been compiled through mlcc; clean it, and then build "
               "with 'mlcc exec make' or the like.";
    struct text sentence = {0};
    text_format(&sentence,
                "In this project's last build, mlcc optimised %.0f%% of the code (%zu of %zu "
                "source%s)",
                floor(100 * build->share), build->optimised, build->sources,
                build->sources == 1 ? "" : "s");
    if (build->plan_ignored)
        text_format(&sentence, ", but without the plan, because %s",
                    printable(build->plan_ignored));
    const struct compile_entry *const example = build->example;
    if (example)
        text_format(&sentence, "; the main reason for the rest is \"%s\" (%s%s%s), so %s",
                    reason_summary(example->reason),
                    printable(path_relative(example->source, build->root)),
                    *example->cause ? " has " : "", printable(example->cause),
                    reason_cure(example->reason));
    if (build->bypassed_link)
        text_format(&sentence, ". But %s", printable(build->bypassed_link));
    text_add(&sentence, ".");
    return sentence.data;
}

json_t *last_build_json(const struct last_build *build)
{
    const struct compile_entry *const example = build->example;
    return json_pack("{sI sI sf so so so}", "sources", (json_int_t)build->sources, "optimised",
                     (json_int_t)build->optimised, "share", build->share, "reason",
                     json_text(example ? reason_name(example->reason) : NULL), "cure",
                     json_text(example ? reason_cure(example->reason) : NULL), "sentence",
                     json_text(last_build_sentence(build)));
}
