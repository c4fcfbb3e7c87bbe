/* mlcc stats: shows the wrapper's counters. */
#include "base/error.h"
#include "cache/counters.h"
#include "cli/cli.h"
#include "cli/last_build.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *key, *label;
} rows[COUNTER_COUNT] = {
    [COUNTER_COMPILES] = {"compiles", "Sources compiled"},
    [COUNTER_UNIT_HITS] = {"unit_hits", "  known from the cache"},
    [COUNTER_UNITS_CHANGED] = {"units_changed", "  with a decision"},
    [COUNTER_PER_FILE] = {"per_file", "  decided per file, as there was no plugin"},
    [COUNTER_FUNCTION_HITS] = {"function_hits", "Functions known from the cache"},
    [COUNTER_FUNCTION_MISSES] = {"function_misses", "Functions decided afresh"},
    [COUNTER_FUNCTIONS_CHANGED] = {"functions_changed", "Functions with a decision"},
    [COUNTER_LTO_LINKS] = {"lto_links", "LTO links with the plugin"},
    [COUNTER_STORE_ERRORS] = {"store_errors", "Times that a store could not be used"},
    [COUNTER_PROFILES_USED] = {"profiles_used", "Sources built with the plan's profile"},
    [COUNTER_PROFILES_STALE] = {"profiles_stale", "Sources whose profile was stale or missing"},
    [COUNTER_ALLOCATOR_LINKS] = {"allocator_links", "Programs linked with another allocator"},
    [COUNTER_HUGE_PAGE_LINKS] = {"huge_page_links", "Programs linked for huge pages"},
    [COUNTER_LOCAL_LINKS] = {"bind_local_links", "Libraries bound to their own functions"},
    [COUNTER_TRIMMED_LINKS] = {"trimmed_links", "Links that were trimmed"},
    [COUNTER_LINK_HITS] = {"link_hits", "Links known from the cache"},
};

static void print_json(const struct counters *counters, const struct last_build *build)
{
    json_t *const all = json_pack("{so}", "last_build", last_build_json(build));
    for (enum counter i = 0; i < COUNTER_COUNT; i++)
        json_object_set_new(all, rows[i].key, json_integer((json_int_t)counters->of[i]));
    json_t *const reasons[2] = {json_object(), json_object()};
    for (enum reason i = 0; i < REASON_COUNT; i++)
        if (counters->reasons[i] > 0)
            json_object_set_new(reasons[reason_is_fallback(i)], reason_name(i),
                                json_integer((json_int_t)counters->reasons[i]));
    json_object_set_new(all, "fallbacks", json_integer((json_int_t)counters_total(counters, true)));
    json_object_set_new(all, "fallback_reasons", reasons[true]);
    json_object_set_new(all, "passed_through", reasons[false]);
    json_print(all);
}

static void print_row(const char *label, uint64_t count, const char *remark)
{
    printf("%-42s %8ju%s%s\n", label, (uintmax_t)count, *remark ? "  " : "", remark);
}

static void print_reasons(const struct counters *counters, const char *heading, bool trouble)
{
    print_row(heading, counters_total(counters, trouble), "");
    for (enum reason i = 0; i < REASON_COUNT; i++)
        if (counters->reasons[i] > 0 && reason_is_fallback(i) == trouble)
            print_row(string_format("  %s", reason_name(i)), counters->reasons[i],
                      reason_summary(i));
}

static void print_table(const struct counters *counters, const struct last_build *build)
{
    printf("%s\n\nIn all projects:\n", last_build_sentence(build));
    for (enum counter i = 0; i < COUNTER_COUNT; i++)
        print_row(rows[i].label, counters->of[i], "");
    print_reasons(counters, "Calls passed through", false);
    print_reasons(counters, "Fall-backs to the plain compiler", true);
    if (counters_total(counters, true) > 0)
        puts("\n'mlcc doctor' looks for the cause of fall-backs.");
}

static int run(const struct cli *cli)
{
    const struct settings *const settings = &cli->project.settings;
    const bool zero = cli_value(cli, "zero") != NULL;
    struct counters counters;
    if ((zero && !(counters_zero(settings) && compile_log_clear(settings))) ||
        !counters_read(settings, &counters))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    const struct last_build build = last_build_of(&cli->project);
    if (cli_value(cli, "json"))
        print_json(&counters, &build);
    else if (zero)
        puts("The counters are at zero.");
    else
        print_table(&counters, &build);
    return EXIT_SUCCESS;
}

const struct subcommand stats_subcommand = {
    .name = "stats",
    .summary = "Shows what the wrapper has done since the counters were last zeroed.",
    .options = {{"zero", NULL, "set the counters to zero"}, CLI_JSON_OPTION},
    .run = run,
};
