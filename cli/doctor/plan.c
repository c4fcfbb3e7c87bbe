/* Whether the project's plan can be read, and still fits the code. Functions are hashed after
 * preprocessing, which takes the build's own options, so this goes by each file's last compile. */
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/decisions/cache.h"
#include "cache/feedback/feedback.h"
#include "cli/coverage.h"
#include "cli/doctor/checks.h"
#include "extract/names.h"
#include "predict/plan/plan_fit.h"
#include "predict/profile_format/profile_table.h"
#include "predict/profile_format/profile_v1.h"

enum { MOST_NAMED = 8 };

struct staleness {
    struct strings functions, profiles, missing_profiles, gone, edited, ignored;
    const char *why_ignored;
};

static void note(struct strings *list, const char *name)
{
    if (!strings_contain(list, name))
        strings_add(list, name);
}

static bool has_profile(const struct strings *profiles, const char *unit)
{
    for (size_t i = 0; i < profiles->count; i++)
        if (string_equal(profiles->items[i], PROFILE_COUNTS_FILE) ||
            profile_is_of(profiles->items[i], unit))
            return true;
    return false;
}

static void find_stale_function(const struct decision *entry, const struct build_record *build,
                                struct staleness *found)
{
    const char *const name = string_format("%s:%s", entry->unit, entry->function);
    for (size_t i = 0; i < build->count; i++) {
        if (!name_matches(build->functions[i].name, entry->function))
            continue;
        if (decision_is_stale(entry, build->functions[i].hash) && !build->functions[i].edited)
            note(&found->functions, name);
        return;
    }
    note(&found->gone, name);
}

/* `entries` are all of one file's. */
static void find_stale_in_file(const char *source, const struct decision *entries, size_t count,
                               struct cache *cache, struct staleness *found)
{
    struct hash contents;
    struct build_record build;
    if (!file_hash(source, &contents)) {
        note(&found->gone, entries->unit);
        return;
    }
    if (!cache_find_latest(cache, path_absolute(source), &build))
        return;
    if (!string_equal(hash_to_string(contents), build.source_hash))
        note(&found->edited, entries->unit);
    const char *why = build.note ? string_after(build.note, NOTE_PLAN_IGNORED) : NULL;
    why = why || !build.note ? why : string_after(build.note, NOTE_PLAN_FLAGS_IGNORED);
    if (why) {
        note(&found->ignored, entries->unit);
        found->why_ignored = why;
        return;
    }
    if (build.stale && !strings_contain(&found->missing_profiles, entries->unit))
        note(&found->profiles, entries->unit);
    for (size_t i = 0; i < count; i++)
        if (entries[i].scope == SCOPE_FUNCTION && !decision_is_for_any_function(&entries[i]))
            find_stale_function(&entries[i], &build, found);
}

struct project_sources {
    const char *root;
    struct strings paths;
};

static bool note_source(const struct record *record, const char *bytes, size_t length,
                        void *context)
{
    (void)bytes, (void)length;
    struct project_sources *const sources = context;
    if (record->kind != RECORD_BUILD || !record->build.source ||
        !string_equal(record->build.language, "c++") ||
        !path_is_within(record->build.source, sources->root) ||
        !file_is_regular(record->build.source) ||
        strings_contain(&sources->paths, record->build.source))
        return false;
    strings_add(&sources->paths, string_copy(record->build.source));
    return true;
}

/* A shared function's line names no file, so any of the project's C++ sources may have it. */
static void find_stale_shared(const struct doctor *doctor, struct cache *cache,
                              struct staleness *found)
{
    struct project_sources sources = {.root = doctor->project->root};
    feedback_stream(feedback_directory(doctor->settings), note_source, &sources,
                    &(struct strings){0});
    for (size_t i = 0; i < sources.paths.count; i++) {
        struct build_record build;
        if (!cache_find_latest(cache, sources.paths.items[i], &build))
            continue;
        for (size_t j = 0; j < build.count; j++)
            if (build.functions[j].shared && build.functions[j].stale)
                note(&found->functions, string_format("*:%s", build.functions[j].name));
    }
}

static struct staleness find_stale(const struct doctor *doctor, const struct plan *plan)
{
    struct staleness found = {0};
    struct strings profiles = {0};
    directory_list(profile_folder(doctor->project->plan_path), &profiles);
    struct cache cache = cache_of(doctor->settings, true);
    for (size_t first = 0, end = 0; first < plan->count; first = end) {
        const struct decision *const entry = &plan->entries[first];
        while (end < plan->count && string_equal(plan->entries[end].unit, entry->unit))
            end++;
        if (string_equal(entry->unit, "*") || entry->scope == SCOPE_LINK)
            continue;
        const struct decision *const file = plan_find_file(plan, entry->unit);
        if (file && file->choices.of[KNOB_PROFILE] && !has_profile(&profiles, entry->unit))
            note(&found.missing_profiles, entry->unit);
        find_stale_in_file(path_join(doctor->project->root, entry->unit), entry, end - first,
                           &cache, &found);
    }
    find_stale_shared(doctor, &cache, &found);
    cache_close(&cache);
    return found;
}

static void warn_of(struct doctor *doctor, const char *what, const struct strings *names,
                    const char *cure)
{
    const size_t named = names->count < MOST_NAMED ? names->count : MOST_NAMED;
    const char *const more =
        named < names->count ? string_format(" and %zu more", names->count - named) : "";
    if (named > 0)
        doctor_report(
            doctor, "plan", CHECK_WARNING,
            string_format("%s: %s%s", what,
                          strings_join(&(const struct strings){names->items, named}, ", "), more),
            cure);
}

static void check_staleness(struct doctor *doctor, const struct plan *plan)
{
    static const char tune_again[] =
        "Run 'mlcc tune --refresh'. Until then, the rest of the plan still holds.";
    const struct staleness found = find_stale(doctor, plan);
    warn_of(doctor, "stale, as they have changed since they were tuned", &found.functions,
            tune_again);
    warn_of(doctor, "built without their profiles, which are stale", &found.profiles, tune_again);
    warn_of(doctor, "their profiles are missing", &found.missing_profiles,
            "Check in the profile's folder beside the plan, or run 'mlcc tune' again.");
    warn_of(doctor, "stale, as they no longer exist", &found.gone,
            "Correct or remove their lines, or run 'mlcc tune' again.");
    warn_of(doctor, "edited since their last compile, so their lines may be stale", &found.edited,
            "Build, and run 'mlcc doctor' again.");
    if (found.why_ignored)
        warn_of(doctor, string_format("ignored, as %s, by the last compile of", found.why_ignored),
                &found.ignored, "Build as the plan was tuned, or tune this configuration.");
}

static void check_profile(struct doctor *doctor, const struct plan *plan)
{
    const char *const path = doctor->project->plan_path;
    const struct decision *const all_files = plan_find_file(plan, "*");
    const char *trouble = coverage_profile_trouble(path, doctor->compiler);
    if (all_files && all_files->tuned_for && all_files->choices.of[KNOB_PROFILE] &&
        !file_is_regular(path_join(profile_folder(path), PROFILE_COUNTS_FILE)))
        trouble = string_format("the profile in %s is missing", profile_folder(path));
    if (trouble)
        doctor_report(doctor, "profile", CHECK_WARNING, trouble,
                      "Restore it from version control, or run 'mlcc profile' again. Until then, "
                      "builds do without the counts that are affected.");
}

void check_plan(struct doctor *doctor)
{
    const char *const path = doctor->project->plan_path;
    struct plan plan;
    if (!path)
        return;
    if (!plan_load(path, &plan)) {
        doctor_report(doctor, "plan", CHECK_PROBLEM, error_last(),
                      "Correct or remove it. Until then, this project's compiles are plain ones.");
    } else if (plan.compiler && doctor->compiler &&
               !compilers_are_compatible(plan.compiler, doctor->compiler)) {
        doctor_report(doctor, "plan", CHECK_WARNING,
                      string_format("%s is for %s, and so is ignored", path, plan.compiler),
                      "Build with that compiler, or remove the plan's 'compiler' line.");
    } else {
        doctor_report(doctor, "plan", CHECK_OK, string_format("%s: %zu entries", path, plan.count),
                      NULL);
        check_profile(doctor, &plan);
        check_staleness(doctor, &plan);
    }
}
