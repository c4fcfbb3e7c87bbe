/* mlcc explain: shows the decisions of a file's latest compile or link, from its record in the
 * cache. */
#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/decisions/cache.h"
#include "cli/choices_summary.h"
#include "cli/cli.h"
#include "cli/explain/link.h"
#include "predict/plan/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int by_line(const void *left, const void *right)
{
    const struct function_record *const a = left;
    const struct function_record *const b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : strcmp(a->name, b->name);
}

static bool has_changed(const char *path, const char *recorded_hash)
{
    struct hash now;
    return path && recorded_hash && file_hash(path, &now) &&
           !string_equal(hash_to_string(now), recorded_hash);
}

/* Why the record may no longer describe the files, or NULL. */
static const char *staleness(const struct build_record *record)
{
    if (has_changed(record->source, record->source_hash))
        return "the source has changed since this compile";
    if (has_changed(record->object, record->object_hash))
        return "the object has been rebuilt or changed since this compile";
    return NULL;
}

static json_t *features_json(const struct features *features)
{
    json_t *const groups = json_object();
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        const struct feature_group_info *const info = &feature_groups[group];
        json_t *const values = json_object();
        for (enum feature i = info->first; features->known[group] && i < info->end; i++)
            json_object_set_new(values, feature_table[i].name,
                                feature_table[i].scale == SCALE_HUNDREDTHS
                                    ? json_real(features->of[i] / 100.0)
                                    : json_integer(features->of[i]));
        json_object_set_new(groups, info->name, values);
    }
    return groups;
}

static json_t *words_json(const char *words)
{
    const struct strings list = strings_split(words ? words : "", " ");
    return json_texts(&list);
}

static json_t *function_json(const struct function_record *function)
{
    struct strings flags;
    struct strings passes;
    choices_split(function->choices, &flags, &passes);
    return json_pack(
        "{so sI so so so so so sb sb sf sf sf so so sb sb sI sI sI so}", "name",
        json_text(function->name), "line", (json_int_t)function->line, "hash",
        json_text(function->hash), "flags", json_texts(&flags), "passes", json_texts(&passes),
        "origin", json_text(origin_name(function->origin)), "reason", json_text(function->note),
        "cached", function->cached != 0, "stale", function->stale != 0, "predicted_gain",
        (double)function->gain * 1e-6, "predicted_share", (double)function->share * 1e-6,
        "confidence", (double)function->confidence * 1e-6, "grounds",
        words_json(function->attribution), "neighbours", words_json(function->neighbours), "learnt",
        function->learnt != 0, "evolved", function->evolved != 0, "size",
        (json_int_t)function->size, "stack", (json_int_t)function->frame_size, "plain_stack",
        (json_int_t)function->base_frame_size, "features", features_json(&function->features));
}

static void print_json(const struct build_record *record)
{
    json_t *const functions = json_array();
    for (size_t i = 0; i < record->count; i++)
        json_array_append_new(functions, function_json(&record->functions[i]));
    json_print(
        json_pack("{so so so so so so so so so so so so so so so sb so so sb sI sI so}", "language",
                  json_text(record->language), "source", json_text(record->source), "object",
                  json_text(record->object), "compiler", json_text(record->compiler), "options",
                  json_text(record->options), "objective", json_text(record->objective), "effort",
                  json_text(record->effort), "method", json_text(record->method), "model",
                  json_text(record->model), "outcome", json_text(record->outcome), "note",
                  json_text(record->note), "stale", json_text(staleness(record)), "mode",
                  json_text(record->mode), "flags",
                  words_json(record->choices ? choices_to_string(record->choices) : NULL), "origin",
                  json_text(origin_name(record->origin)), "stale_profile", record->stale != 0,
                  "cpu", json_text(record->tuned_cpu), "cpu_reason", json_text(record->cpu_reason),
                  "branches_padded", record->padded != 0, "flash", (json_int_t)record->flash_size,
                  "plain_flash", (json_int_t)record->base_flash_size, "functions", functions));
}

static const char *feature_text(const struct features *features, enum feature feature)
{
    const double divisor = feature_table[feature].scale == SCALE_HUNDREDTHS ? 100 : 1;
    return string_format("%s=%.10g", feature_table[feature].name, features->of[feature] / divisor);
}

static void print_attribution(const struct function_record *function)
{
    const struct strings names =
        strings_split(function->attribution ? function->attribution : "", " ");
    for (size_t i = 0; i < names.count; i++)
        for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
            if (string_equal(feature_table[feature].name, names.items[i]))
                printf("%s%s", i > 0 ? " " : "      because of: ",
                       feature_text(&function->features, feature));
    if (names.count > 0)
        putchar('\n');
    if (function->neighbours)
        printf("      most like: %s\n",
               printable(string_unescape(string_copy(function->neighbours))));
}

static void print_features(const struct features *features)
{
    for (enum feature_group group = 0; group < GROUP_COUNT; group++) {
        if (!features->known[group])
            continue;
        printf("      %s:", feature_groups[group].name);
        for (enum feature i = feature_groups[group].first; i < feature_groups[group].end; i++)
            if (features->of[i] > 0)
                printf(" %s", feature_text(features, i));
        putchar('\n');
    }
}

static void print_function(const struct function_record *function, int width)
{
    const bool apart = strlen(function->name) > (size_t)width;
    if (apart)
        printf("  %s\n", printable(function->name));
    printf("  %-*s %5ju %6s  %-6s  %s", width, apart ? "" : printable(function->name),
           (uintmax_t)function->line,
           function->size ? string_format("%ju", (uintmax_t)function->size) : "-",
           printable(origin_name(function->origin)), printable(function->note));
    if (function->gain > 0)
        printf("; predicted gain %.0f%%", (double)function->gain * 1e-4);
    if (function->gain > 0 && function->confidence > 0)
        printf(", confidence %.0f%%", (double)function->confidence * 1e-4);
    if (function->base_frame_size > 0 && function->frame_size != function->base_frame_size)
        printf("; its stack frame goes from %ju to %ju bytes", (uintmax_t)function->base_frame_size,
               (uintmax_t)function->frame_size);
    putchar('\n');
    if (function->choices)
        printf("      %s%s\n", choices_summary(function->choices),
               function->evolved ? "  (a network chose the order)" : "");
    print_attribution(function);
}

/* Only a probe shows what the plain build has. */
static void print_flash_and_stack(const struct build_record *record)
{
    if (record->base_flash_size == 0 || !string_equal(record->objective, "size"))
        return;
    printf("  Flash: %ju bytes, from %ju.", (uintmax_t)record->flash_size,
           (uintmax_t)record->base_flash_size);
    size_t larger = 0;
    size_t smaller = 0;
    uint64_t most = 0;
    bool known = false;
    for (const struct function_record *it = record->functions;
         it < record->functions + record->count; it++) {
        known |= it->base_frame_size > 0;
        larger += it->frame_size > it->base_frame_size;
        smaller += it->frame_size < it->base_frame_size;
        if (it->frame_size > it->base_frame_size + most)
            most = it->frame_size - it->base_frame_size;
    }
    if (known)
        printf(" Stack frames: %zu smaller, %zu larger%s.", smaller, larger,
               larger > 0 ? string_format(", by at most %ju bytes", (uintmax_t)most) : "");
    putchar('\n');
}

static void print_text(const struct build_record *record, bool with_features)
{
    size_t changed = 0;
    size_t width = strlen("function");
    for (size_t i = 0; i < record->count; i++) {
        const size_t length = strlen(record->functions[i].name);
        width = length > width && length <= 40 ? length : width;
        changed += record->functions[i].choices != NULL;
    }
    printf("%s: %zu of %zu functions changed\n", printable(record->unit), changed, record->count);
    printf("  %s %s; objective %s, effort %s\n", printable(record->compiler),
           printable(record->options), printable(record->objective), printable(record->effort));
    if (record->tuned_cpu && string_matches(record->objective, "speed balanced"))
        printf("  For the processor %s, because %s%s.\n", printable(record->tuned_cpu),
               printable(record->cpu_reason), record->padded ? "; branches are padded" : "");
    print_flash_and_stack(record);
    if (record->choices)
        printf("  From %s %s, for the whole file: %s\n",
               record->origin == ORIGIN_RULE ? "a" : "the", printable(origin_name(record->origin)),
               choices_summary(record->choices));
    if (string_equal(record->method, "file"))
        puts("  Decided for the whole file, as there was no plugin; see 'mlcc doctor'.");
    if (string_equal(record->method, "link") && family_of_compiler(record->compiler) == FAMILY_GCC)
        puts("  The decisions take effect when mlcc links this object, with LTO.");
    if (record->note)
        printf("  Note: %s.\n", printable(record->note));
    if (staleness(record))
        printf("  Note: %s.\n", staleness(record));
    printf("\n  %-*s %5s %6s  %-6s  %s\n", (int)width, "function", "line", "bytes", "origin",
           "why");
    for (size_t i = 0; i < record->count; i++) {
        print_function(&record->functions[i], (int)width);
        if (with_features)
            print_features(&record->functions[i].features);
    }
}

/* The wrapper ignores a plan that has a mistake without saying so, so say it here. */
static void warn_of_bad_plan(const char *path)
{
    struct settings general;
    struct project project;
    struct plan plan;
    settings_load(&general);
    project_find(path_directory(path), &general, &project);
    if (project.plan_path && !plan_load(project.plan_path, &plan))
        cli_warn("%s; until that is corrected, compiles are plain ones", printable(error_last()));
}

static int run(const struct cli *cli)
{
    const char *const name = cli->operands.items[0];
    warn_of_bad_plan(path_absolute(name));
    struct cache cache = cache_of(&cli->project.settings, true);
    struct build_record record;
    const bool found = cache_find_latest(&cache, path_absolute(name), &record);
    struct link_record link;
    const bool linked = !found && cache_find_link(&cache, path_absolute(name), &link);
    cache_close(&cache);
    if (cache.recent.health != STORE_USABLE)
        cli_fail(EXIT_FAILURE, "%s; see 'mlcc doctor'", error_last());
    if (linked) {
        explain_link(&link,
                     has_changed(link.output, link.output_hash)
                         ? "it has been linked again or changed since"
                         : NULL,
                     cli_value(cli, "json") != NULL);
        return EXIT_SUCCESS;
    }
    if (!found && !file_is_regular(name))
        cli_fail(EXIT_FAILURE, "there is no file '%s'", printable(name));
    if (!found)
        cli_fail(
            EXIT_FAILURE,
            "no optimised compile of '%s' is on record; 'mlcc stats' shows what was passed through",
            printable(name));
    if (record.count > 0)
        qsort(record.functions, record.count, sizeof *record.functions, by_line);
    if (cli_value(cli, "json"))
        print_json(&record);
    else
        print_text(&record, cli_value(cli, "features") != NULL);
    return EXIT_SUCCESS;
}

const struct subcommand explain_subcommand = {
    .name = "explain",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Shows the last decisions for a source, an object or a link, and why.",
    .options = {{"features", NULL, "also list each function's features"}, CLI_JSON_OPTION},
    .run = run,
};
