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
    plugin_job_opaque_math(&lines);
    plugin_job_add_unit(&job, setup->source, &lines);
    *child = compiler_scratch_run(&call->compiler);
    child->time_limit = call_time_limit(call);
    strings_add(&child->environment, "SOURCE_DATE_EPOCH=0"); /* for __TIME__ */
    if (opaque && !plugin_attach(child, call->toolchain.plugin, &job))
        return false;
    scratch_add_arguments(child, call, "-w -g0 -S -o -", setup->source, setup->cplusplus);
    return child_start(child);
}

static bool compare_compiles(struct call *call, const struct unit_setup *setup)
{
    struct child compiles[2];
    bool started[2];
    bool done = true;
    cache_close(&call->cache);
    for (size_t i = 0; i < 2; i++)
        started[i] = start_compile(call, setup, i == 1, &compiles[i]);
    for (size_t i = 0; i < 2; i++)
        done &= started[i] && child_wait(&compiles[i]) && child_succeeded(&compiles[i]);
    plugin_detach(&compiles[1]);
    if (done)
        return string_equal(text_string(&compiles[0].output[0]),
                            text_string(&compiles[1].output[0]));
    call->run_failed = call->rounding_check_failed = true;
    call_note_error(call, REASON_ANALYSIS_FAILED);
    return false;
}

bool opaque_math_changes_nothing(struct call *call, const struct unit_setup *setup,
                                 const struct unit_analysis *analysis)
{
    const char *const key = key_of(call, &analysis->preprocessed);
    const char *const own = call->mode.private_folder;
    /* With LTO by consent alone, there is no profile that could have the answer. */
    if (!own && !setup->project.plan_path)
        return compare_compiles(call, setup);
    const char *const path =
        path_join(own ? own : profile_folder(setup->project.plan_path), PROFILE_MATH_FILE);
    struct text known = {0};
    file_read(path, &known);
    const char *const line = strstr(text_string(&known), key);
    if (line)
        return string_after(line + strlen(key), " same");
    const bool same = compare_compiles(call, setup);
    const char *const answer = string_format("%s %s\n", key, same ? "same" : "differs");
    if (own && !call->rounding_check_failed)
        file_append(path, answer, strlen(answer));
    return same;
}
