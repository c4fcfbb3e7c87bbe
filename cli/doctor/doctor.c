/* mlcc doctor. The wrapper never prints its own problems, because that would disturb the build.
 * These checks find them, and suggest a cure for each. */
#include "base/arena.h"
#include "base/compiler/compiler.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/filesystem.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "cache/counters.h"
#include "cache/decisions/cache.h"
#include "cache/feedback/feedback.h"
#include "cli/cli.h"
#include "cli/doctor/checks.h"
#include "cli/last_build.h"
#include "predict/model/model.h"
#include "predict/rules/cpu.h"
#include "profile/link_lines.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const status_names[] = {"ok", "warning", "problem"};

static void check_settings(struct doctor *doctor)
{
    const struct strings *const problems = &doctor->settings->problems;
    for (size_t i = 0; i < problems->count; i++)
        doctor_report(doctor, "settings", CHECK_PROBLEM, problems->items[i],
                      "Correct or remove it. Until then, every compile is a plain one.");
    const struct strings misspelt = settings_misspelt_variables();
    for (size_t i = 0; i < misspelt.count; i++)
        doctor_report(doctor, "settings", CHECK_WARNING, misspelt.items[i],
                      "Correct it; it has no effect.");
    if (settings_is(doctor->settings, SETTING_DISABLE, "true"))
        doctor_report(
            doctor, "settings", CHECK_WARNING,
            string_format("mlcc is disabled by %s", doctor->settings->of[SETTING_DISABLE].origin),
            "Remove that setting to have mlcc optimise again.");
    else if (problems->count + misspelt.count == 0)
        doctor_report(doctor, "settings", CHECK_OK, "no mistakes", NULL);
}

static void check_cpu(struct doctor *doctor)
{
    const struct cpu cpu = cpu_of_project(doctor->project, doctor->compiler);
    doctor_report(doctor, "cpu", CHECK_OK,
                  string_format("%s, because %s; %s", cpu.name, cpu.reason, cpu_effect(cpu.name)),
                  NULL);
}

static const char *describe_model(const char *path, const struct model *model, struct hash id)
{
    struct text text = {0};
    text_format(&text, "%s (%.12s)", path, hash_to_string(id));
    for (enum base_level base = 0; base < BASE_COUNT; base++)
        for (enum family family = 0; family < FAMILY_COUNT; family++) {
            const struct speed_model *const speed = &model->speeds[base][family];
            if (speed->compiler)
                text_format(&text, "; %s, from %zu functions timed with %s%s", speed->learner,
                            speed->timed.names.count, speed->compiler,
                            base == BASE_O3 ? " -O3" : "");
        }
    if (model->tuned_overrides.count > 0)
        text_format(&text, "; knows %zu of your functions", model->tuned_overrides.count);
    return text.data;
}

static void check_model(struct doctor *doctor)
{
    const char *const path = model_path(doctor->project);
    const char *cure = "Install mlcc again.";
    if (!settings_get(&doctor->project->settings, SETTING_MODEL) &&
        !string_equal(path, layout_path(LAYOUT_MODEL)))
        cure = "Run 'mlcc-retrain rollback' to go back to the model before.";
    else if (!string_equal(path, layout_path(LAYOUT_MODEL)))
        cure = "Correct or remove the 'model' setting.";
    struct model model;
    struct hash id;
    if (!path)
        doctor_report(doctor, "model", CHECK_WARNING, "turned off, so only a plan changes anything",
                      cure);
    else if (!model_load(path, &model, &id))
        doctor_report(doctor, "model", CHECK_PROBLEM, error_last(), cure);
    else
        doctor_report(doctor, "model", CHECK_OK, describe_model(path, &model, id), NULL);
}

static bool count_record(const struct record *record, const char *bytes, size_t length, void *count)
{
    (void)record, (void)bytes, (void)length;
    ++*(size_t *)count;
    return false;
}

static const char writable_cure[] =
    "Make that folder writable, or set MLCC_DIR to a local one that is.";

static const char local_disk_cure[] =
    "Set MLCC_DIR to a folder on a local disk. To take the feedback along, run 'mlcc export FILE' "
    "before that and 'mlcc import FILE' after it.";

static const char *cure_for_cache(const struct cache *cache, bool damaged)
{
    const char *const directory = cache->recent.directory;
    if (directory && filesystem_network_name(directory))
        return local_disk_cure;
    return damaged ? "Run 'mlcc clean'. Nothing is lost but time." : writable_cure;
}

static void check_cache(struct doctor *doctor)
{
    struct cache cache = cache_of(doctor->settings, true);
    size_t entries;
    uint64_t bytes = 0;
    bool works = cache_count(&cache, &entries, &bytes);
    const bool damaged = store_is_unreadable(&cache.recent) || store_is_unreadable(&cache.older);
    cache_put(&cache, (struct hash){0}, (struct text){0});
    works = works && cache_flush(&cache);
    cache_close(&cache);
    const char *const aside = cache_set_aside_path(&cache);
    if (!works)
        doctor_report(doctor, "cache", CHECK_PROBLEM, error_last(),
                      cure_for_cache(&cache, damaged));
    else if (access(aside, F_OK) == 0)
        doctor_report(doctor, "cache", CHECK_WARNING,
                      string_format("a damaged cache was set aside as '%s'", aside),
                      "Run 'mlcc clean' to remove it.");
    else
        doctor_report(doctor, "cache", CHECK_OK,
                      string_format("%s: %zu entries, %.1fM of %s", cache.recent.directory, entries,
                                    (double)bytes / (1 << 20),
                                    settings_get(doctor->settings, SETTING_CACHE_SIZE)),
                      NULL);
}

static void check_feedback(struct doctor *doctor)
{
    const char *const directory = feedback_directory(doctor->settings);
    if (!feedback_add(directory, &(const struct text){0})) {
        doctor_report(doctor, "feedback", CHECK_PROBLEM, error_last(), writable_cure);
        return;
    }
    struct strings problems = {0};
    size_t records = 0;
    feedback_stream(directory, count_record, &records, &problems);
    for (size_t i = 0; i < problems.count; i++)
        doctor_report(
            doctor, "feedback", CHECK_PROBLEM, problems.items[i],
            "Every record that can be read is still used. Run 'mlcc doctor' again to check.");
    const struct strings aside = feedback_set_aside(directory);
    for (size_t i = 0; i < aside.count; i++)
        doctor_report(doctor, "feedback", CHECK_WARNING,
                      string_format("'%s' was damaged, and is set aside", aside.items[i]),
                      "Its intact records are back in the store, so you may delete it.");
    const char *const network = filesystem_network_name(directory);
    if (network)
        doctor_report(
            doctor, "feedback", CHECK_WARNING,
            string_format("%s is on %s, so its %zu records have no index and no spare copy",
                          directory, network, records),
            local_disk_cure);
    else if (problems.count == 0)
        doctor_report(doctor, "feedback", CHECK_OK,
                      string_format("%s: %zu records", directory, records), NULL);
}

static bool resolves_to(const char *path, bool (*is_wanted)(const char *))
{
    const char *const resolved = path_resolve(path);
    return resolved && is_wanted(resolved);
}

/* Returns the name of the environment variable that puts a compiler cache in front of mlcc, or
 * NULL. */
static const char *cache_in_front(void)
{
    static const char *const variables[] = {"CC", "CXX", "CMAKE_C_COMPILER_LAUNCHER"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *const value = getenv(variables[i]);
        if (value && string_matches(value, "*ccache*[/\\;[:space:]]mlc[c+]*"))
            return variables[i];
    }
    const char *const prefix = getenv("CCACHE_PREFIX");
    if (prefix && compiler_name_is_wrapper(prefix))
        return "CCACHE_PREFIX";
    const struct strings found = program_candidates("cc");
    for (size_t i = 1; i < found.count; i++)
        if (resolves_to(found.items[0], compiler_name_is_launcher) &&
            resolves_to(found.items[i], compiler_name_is_wrapper))
            return "PATH";
    return NULL;
}

static void check_launchers(struct doctor *doctor)
{
    const struct strings prefix = strings_split(doctor->settings->of[SETTING_PREFIX].value, " \t");
    if (prefix.count > 0 && program_candidates(prefix.items[0]).count == 0)
        doctor_report(doctor, "prefix", CHECK_PROBLEM,
                      string_format("cannot find '%s', so it is not used", prefix.items[0]),
                      "Install it, or remove the 'prefix' setting.");
    else if (launcher_distributes(&prefix))
        doctor_report(doctor, "prefix", CHECK_WARNING,
                      "compiles go to other machines, so mlcc decides per file, not per function",
                      "Make the builds that you ship without distcc or icecc.");
    const char *const cause = cache_in_front();
    if (cause)
        doctor_report(
            doctor, "prefix", CHECK_WARNING,
            string_format(
                "%s puts a compiler cache in front of mlcc, where it serves stale objects "
                "after a new model or plan",
                cause),
            "Put it behind mlcc instead: CC=mlcc MLCC_PREFIX=ccache.");
}

static void check_use(struct doctor *doctor)
{
    struct counters counters;
    if (!counters_read(doctor->settings, &counters))
        return; /* the cache's check has said why */
    for (enum reason i = 0; i < REASON_COUNT; i++)
        if (reason_is_fallback(i) && counters.reasons[i] > 0)
            doctor_report(
                doctor, "builds", CHECK_WARNING,
                string_format("%ju fell back: %s", (uintmax_t)counters.reasons[i],
                              reason_summary(i)),
                "Build with MLCC_LOG=FILE for the details; 'mlcc stats --zero' clears the count.");
    if (counters.of[COUNTER_COMPILES] > 0)
        doctor_report(
            doctor, "builds", CHECK_OK,
            string_format("%ju sources compiled", (uintmax_t)counters.of[COUNTER_COMPILES]), NULL);
    else if (counters.reasons[REASON_UNOPTIMISED] > 0)
        doctor_report(doctor, "builds", CHECK_WARNING,
                      "every compile so far was unoptimised, and so was passed through",
                      "Add -O2 to CFLAGS, or use CMake's Release build type.");
    else if (counters_total(&counters, false) + counters_total(&counters, true) == 0)
        doctor_report(doctor, "builds", CHECK_WARNING, "mlcc has not been called yet",
                      "Build with 'CC=mlcc make', or 'make CC=mlcc' if the Makefile assigns CC.");
}

static void check_allocator(struct doctor *doctor)
{
    const struct consent consent = settings_consent(doctor->settings);
    const char *const driver = settings_get(doctor->settings, SETTING_COMPILER);
    struct plan plan = {0};
    if (doctor->project->plan_path)
        plan_load(doctor->project->plan_path, &plan);
    const char *const missing = link_lines_missing_allocator(&plan, &consent, driver);
    if (missing)
        doctor_report(doctor, "allocator", CHECK_WARNING, missing,
                      "Until then, programs get the other allocator, or keep glibc's.");
}

static void print_json(const struct doctor *doctor, bool healthy, const struct last_build *build)
{
    json_t *const checks = json_array();
    for (size_t i = 0; i < doctor->count; i++) {
        const struct finding *const finding = &doctor->findings[i];
        json_array_append_new(checks, json_pack("{sssssoso}", "name", finding->check, "status",
                                                status_names[finding->status], "message",
                                                json_text(finding->message), "cure",
                                                json_text(finding->cure)));
    }
    json_print(json_pack("{sbsoso}", "ok", healthy, "checks", checks, "last_build",
                         last_build_json(build)));
}

static void print_text(const struct doctor *doctor, const struct last_build *build)
{
    printf("%s\n\n", last_build_sentence(build));
    for (size_t i = 0; i < doctor->count; i++) {
        const struct finding *const finding = &doctor->findings[i];
        printf("%-8s %-9s %s\n", status_names[finding->status], finding->check,
               printable(finding->message));
        if (finding->cure)
            printf("%18s %s\n", "", finding->cure);
    }
}

static int run(const struct cli *cli)
{
    struct doctor doctor = {.project = &cli->project, .settings = &cli->project.settings};
    check_settings(&doctor);
    const char *const to_build = cli_value(cli, "build-plugin");
    const char *const asked = cli->operands.count > 0 ? cli->operands.items[0] : NULL;
    check_compiler(&doctor, to_build ? to_build : asked, to_build != NULL);
    check_cpu(&doctor);
    check_model(&doctor);
    check_plan(&doctor);
    check_allocator(&doctor);
    check_cache(&doctor);
    check_feedback(&doctor);
    check_launchers(&doctor);
    check_configure(&doctor);
    check_use(&doctor);
    bool healthy = true;
    for (size_t i = 0; i < doctor.count; i++)
        healthy &= doctor.findings[i].status != CHECK_PROBLEM;
    const struct last_build build = last_build_of(doctor.project);
    if (cli_value(cli, "json"))
        print_json(&doctor, healthy, &build);
    else
        print_text(&doctor, &build);
    return healthy ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct subcommand doctor_subcommand = {
    .name = "doctor",
    .operands = "[COMPILER]",
    .most_operands = 1,
    .summary = "Checks the set-up, and says what is wrong and how to fix it.",
    .options = {{"build-plugin", "COMPILER", "first build and keep the plugin for this compiler"},
                CLI_JSON_OPTION},
    .run = run,
};
