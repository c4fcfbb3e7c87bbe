#include "ccwrap/planned.h"

#include "base/file.h"
#include "base/path.h"
#include "base/response.h"
#include "base/tuning.h"
#include "extract/lto.h"
#include "predict/plugin.h"
#include "predict/profile.h"

#include <stdlib.h>

/* An LTO object is reproducible only with a seed, and records it. So the seed also marks it. */
#define SEED_OPTION "-frandom-seed=mlcc-"

/* Whoever asks that code be left alone means it for every configuration. */
static void keep_only_exclusions(struct plan *plan)
{
    size_t kept = 0;
    for (const struct plan_entry *it = plan->entries; it < plan->entries + plan->count; it++)
        if (decision_is_empty(&it->decision) && !plan_entry_is_catch_all(it))
            plan->entries[kept++] = *it;
    *plan = (struct plan){.entries = plan->entries, .count = kept};
}

enum reason planned_read(struct call *call, struct unit *unit, struct plan *plan)
{
    if (!plan_parse(&unit->plan, unit->project.plan, plan))
        return call_explain(call, REASON_BAD_PLAN);
    const char *other = NULL;
    if (plan->compiler && !string_equal(plan->compiler, call->toolchain.name))
        other = plan->compiler;
    else if (plan->configurations.count > 0 &&
             !strings_contain(&plan->configurations, plan_configuration(&call->command.options)))
        other = string_format("the options %s", strings_join(&plan->configurations, ", or "));
    if (other) {
        unit->record.note = string_format(NOTE_PLAN_IGNORED "it is for %s", other);
        keep_only_exclusions(plan);
    }
    unit->tuned = plan->configurations.count > 0;
    return REASON_NONE;
}

/* Returns whether there is a profile to use, or one is to be written. */
static bool choose_profile(struct call *call, struct unit *unit)
{
    const char *const folder = profile_folder(unit->project.plan);
    const struct profile_key key = {unit->name, call->toolchain.name,
                                    plan_configuration(&call->command.options), unit->code.tokens};
    const char *const path = profile_path(folder, &key);
    struct hash contents = {0};
    strings_add(&unit->code.headers, path); /* the decision is redone if it comes or goes */
    if (getenv(TUNING_TRAIN_VARIABLE) || file_hash(path, &contents)) {
        plugin_job_profile(&unit->job, path, contents);
        return true;
    }
    const enum profile_state state = profile_look_up(folder, &key);
    unit->record.stale = unit->lost_profile = state != PROFILE_UNTRAINED;
    unit->record.note = "the plan's profile is missing, so the file is built without one";
    if (state == PROFILE_STALE)
        unit->record.note = "the profile is stale: the file has changed, so it is built without it";
    else if (state == PROFILE_UNTRAINED)
        unit->record.note = "the workload did not run the file as built with these options";
    return false;
}

/* A profile and LTO need options on the command line, which reach every source of the call. */
static bool has_excluded_source(const struct call *call, const struct plan *plan)
{
    for (const struct unit *it = call->units; it < call->units + call->unit_count; it++) {
        const struct plan_entry *const entry = plan_find_file(plan, it->name);
        if (it->skipped != REASON_NONE || (entry && decision_is_empty(&entry->decision)))
            return true;
    }
    return false;
}

void planned_decide_file(struct call *call, struct unit *unit, const struct plan *plan)
{
    const struct plan_entry *const entry = plan_find_file(plan, unit->name);
    if (!entry || decision_is_empty(&entry->decision))
        return;
    if (!call->toolchain.plugin) {
        unit->record.note = "the plan's line for this file needs the plugin";
        return;
    }
    struct decision decision = entry->decision;
    const struct reserved_knobs reserved =
        knobs_reserved_in(&file_knob_table, &call->command.options);
    decision_yield(&decision, &reserved);
    if (has_excluded_source(call, plan)) {
        unit->record.note = "the same call compiles an excluded file, so it has no profile or LTO";
        decision.of[FILE_KNOB_PROFILE] = decision.of[FILE_KNOB_LTO] = 0;
    }
    if (decision.of[FILE_KNOB_PROFILE] && !choose_profile(call, unit))
        decision.of[FILE_KNOB_PROFILE] = 0;
    if (decision_is_empty(&decision))
        return;
    unit->tuned = true;
    unit->profiled = decision.of[FILE_KNOB_PROFILE];
    unit->lto = decision.of[FILE_KNOB_LTO];
    unit->record.flags = decision_spell(&file_knob_table, &decision);
    plugin_job_file(&unit->job, unit->record.flags);
}

/* The objects and archives that a link may read. */
static struct strings link_inputs(const struct strings *words)
{
    struct strings inputs = {0};
    struct strings folders = {0};
    struct strings libraries = {0};
    for (size_t i = 0; i < words->count; i++) {
        const char *const word = words->items[i];
        if (word[0] == '-' && (word[1] == 'L' || word[1] == 'l') &&
            (word[2] || i + 1 < words->count))
            strings_add(word[1] == 'L' ? &folders : &libraries,
                        word[2] ? word + 2 : words->items[++i]);
        else if (string_equal(word, "-o"))
            i++;
        else if (word[0] != '-')
            strings_add(&inputs, word);
    }
    for (size_t i = 0; i < libraries.count; i++) {
        const char *const name = libraries.items[i];
        for (size_t j = 0; j < folders.count; j++)
            strings_add(&inputs,
                        path_join(folders.items[j],
                                  *name == ':' ? name + 1 : string_format("lib%s.a", name)));
    }
    return inputs;
}

enum reason planned_consider_link(struct call *call)
{
    struct strings words = {0};
    response_expand(&call->arguments, &words);
    const struct strings inputs = link_inputs(&words);
    for (size_t i = 0; i < inputs.count && !call->planned_link; i++)
        call->planned_link = lto_was_compiled_with(inputs.items[i], SEED_OPTION);
    if (!call->planned_link)
        return REASON_LINK;
    struct strings arguments = strings_split("-flto=auto", " ");
    strings_extend(&arguments, &call->arguments);
    return command_read(&arguments, call->compiler.cplusplus, &call->command);
}

struct strings planned_options(const struct call *call)
{
    bool profiled = false;
    const struct unit *lto = NULL;
    for (size_t i = 0; i < call->unit_count; i++) {
        profiled |= call->units[i].profiled;
        lto = !lto && call->units[i].lto ? &call->units[i] : lto;
    }
    struct text options = {0};
    const char *const training = getenv(TUNING_TRAIN_VARIABLE);
    /* The plugin names the real profile, so that no path is recorded in the object. */
    if (profiled && training)
        text_format(&options, " -fprofile-generate -fprofile-update=%s", training);
    else if (profiled)
        text_add(&options, " -fprofile-use=/dev/null -fprofile-correction -Wno-missing-profile"
                           " -Wno-coverage-mismatch");
    if (lto) {
        struct hash seed = {0};
        hash_add_string(&seed, lto->name);
        text_format(&options, " -flto=auto " SEED_OPTION "%.16s", hash_to_string(seed));
    }
    /* The plain link compiles nothing, so it could not have warned. */
    if (call->planned_link)
        text_add(&options, " -flto=auto -w");
    return strings_split(text_string(&options), " ");
}
