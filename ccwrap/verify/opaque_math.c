#include "ccwrap/verify/opaque_math.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/host.h"
#include "ccwrap/scratch_compile.h"
#include "predict/profile_format/profile_table.h"

#include <string.h>

bool opaque_math_is_possible(const struct call *call)
{
    return call->toolchain.family == FAMILY_GCC && call->toolchain.plugin && !call->relaxed &&
           !call->command.lto && call->unit_count == 1;
}

/* Covers all that the code depends on, and no path or line number. */
static const char *key_of(const struct call *call, const struct text *preprocessed)
{
    const char *const configuration = plan_configuration(&call->command.options);
    struct hash key = {0};
    hash_add_string(&key, call->toolchain.name);
    hash_add_string(&key, configuration);
    hash_add_string(&key, strstr(configuration, "=native") ? host_cpu() : "");
    for (size_t i = 0; i < call->command.options.count; i++)
        if (string_matches(call->command.options.items[i], "-std=* -ansi"))
            hash_add_string(&key, call->command.options.items[i]);
    for (const char *line = preprocessed->data; line && *line; line += *line == '\n') {
        const size_t length = strcspn(line, "\n");
        if (length > 0 && !string_after(line, "# "))
            hash_add_bytes(&key, line, length);
        line += length;
    }
    return hash_to_string(key);
}

static bool start_compile(const struct call *call, const struct unit_setup *setup, bool opaque,
                          struct child *child)
{
    struct plugin_job job = {.family = FAMILY_GCC};
    struct text lines = {0};
    plugin_job_compare_math(&lines);
    if (opaque)
        plugin_job_opaque_math(&lines, NULL);
    plugin_job_add_unit(&job, setup->source, &lines);
    *child = compiler_scratch_run(&call->compiler);
    child->time_limit = call_time_limit(call);
    strings_add(&child->environment, "SOURCE_DATE_EPOCH=0"); /* for __TIME__ */
    if (!plugin_attach(child, call->toolchain.plugin, &job))
        return false;
    scratch_add_arguments(child, call, "-w -g0 -S -o /dev/null", setup->source, setup->cplusplus);
    return child_start(child);
}

static struct strings math_items(const struct plugin_report *report)
{
    struct strings items = {0};
    for (size_t i = 0; i < report->profile_entry_count; i++)
        strings_add(&items, report->profile_entries[i].fields);
    strings_sort(&items);
    return items;
}

/* Returns an answer as the file of answers has it, or NULL. */
static const char *compare_compiles(struct call *call, const struct unit_setup *setup)
{
    struct child compiles[2];
    struct strings items[2];
    bool started[2];
    bool done = true;
    cache_close(&call->cache);
    for (size_t i = 0; i < 2; i++)
        started[i] = start_compile(call, setup, i == 1, &compiles[i]);
    for (size_t i = 0; i < 2; i++) {
        done &= started[i] && child_wait(&compiles[i]) && child_succeeded(&compiles[i]);
        const struct plugin_report report = plugin_detach(&compiles[i]);
        items[i] = math_items(&report);
    }
    if (!done) {
        call->run_failed = call->rounding_check_failed = true;
        call_note_error(call, REASON_ANALYSIS_FAILED);
        return NULL;
    }
    struct text answer = {0};
    text_add(&answer, "except");
    for (size_t i = 0; i < items[0].count; i++) {
        const char *const item = items[0].items[i];
        text_format(&answer, " %s%s",
                    string_ends(item, "=-") || strings_sorted_contain(&items[1], item) ? "" : "!",
                    item);
    }
    return strchr(answer.data, '!') ? answer.data : "same";
}

static const char *answer_for(struct call *call, const struct unit_setup *setup, const char *key)
{
    const char *const own = call->mode.private_folder;
    /* With LTO by consent alone, there is no profile that could have the answer. */
    if (!own && !setup->project.plan_path)
        return compare_compiles(call, setup);
    const char *const path =
        own ? path_join(own, PROFILE_MATH_FILE)
            : profile_file(profile_stem(setup->project.plan_path, call->toolchain.name),
                           PROFILE_MATH_FILE);
    struct text known = {0};
    file_read(path, &known);
    const char *const line = strstr(text_string(&known), string_format("%s ", key));
    if (line)
        return string_slice(line + strlen(key) + 1, strcspn(line + strlen(key) + 1, "\t\r\n"));
    const char *const answer = compare_compiles(call, setup);
    if (own && answer) {
        const char *const added = string_format("%s %s\n", key, answer);
        file_append(path, added, strlen(added));
    }
    return answer;
}

bool opaque_math_compare(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis)
{
    const char *const answer = answer_for(call, setup, key_of(call, &analysis->preprocessed));
    if (answer && string_after(answer, "except"))
        analysis->plain_math = string_format("%s ", string_after(answer, "except"));
    return analysis->plain_math || string_equal(answer, "same");
}
