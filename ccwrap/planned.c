#include "ccwrap/planned.h"

#include "base/file.h"
#include "base/path.h"
#include "base/response.h"
#include "base/tuning.h"
#include "extract/lto.h"
#include "predict/plugin.h"
#include "predict/profile.h"

#include <stdlib.h>
#include <string.h>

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

/* In training, Clang's own file for the unit is made here; the tune fills it in later. */
static bool open_profile(const struct call *call, struct unit *unit, const char *folder,
                         const char *path, struct hash *contents)
{
    const bool training = getenv(TUNING_TRAIN_VARIABLE);
    if (call->toolchain.family == FAMILY_GCC)
        return training || file_hash(path, contents);
    const char *const name = training ? PROFILE_RAW_FOLDER : profile_shared_name(path);
    if (!name)
        return false;
    const char *const shared = path_join(folder, name);
    strings_add(&unit->code.headers, shared);
    const bool found =
        training ? directory_make(folder) && file_append(path, "", 0) : file_hash(shared, contents);
    unit->shared_profile = found ? shared : NULL;
    return found;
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
    if (open_profile(call, unit, folder, path, &contents)) {
        plugin_job_profile(&unit->file_job, path, contents, unit->name);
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
    if (!entry || decision_is_empty(&entry->decision) || call->command.freestanding)
        return;
    if (!call->toolchain.plugin) {
        unit->record.note = "the plan's line for this file needs the plugin";
        return;
    }
    struct decision decision = entry->decision;
    const struct reserved_knobs reserved =
        knobs_reserved_in(&file_knob_table, &call->command.options);
    decision_yield(&decision, &reserved);
    for (size_t knob = FILE_KNOB_FIRST_INLINING; knob < FILE_KNOB_COUNT; knob++)
        if (!file_knob_is_for(knob, call->toolchain.family))
            decision.of[knob] = 0;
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
    unit->record.origin = ORIGIN_PLAN;
    plugin_job_file(&unit->file_job, unit->record.flags);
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

enum reason planned_consider_link(struct call *call, enum reason reason)
{
    struct strings words = {0};
    response_expand(&call->arguments, &words);
    const struct strings inputs = link_inputs(&words);
    enum lto_kind kind = LTO_NONE;
    for (size_t i = 0; i < inputs.count && kind == LTO_NONE; i++)
        kind = lto_kind_of(inputs.items[i], SEED_OPTION);
    /* lld reads bitcode unasked, and GCC its own objects. */
    for (size_t i = 0; kind == LTO_LLVM && i < words.count; i++)
        kind = string_matches(words.items[i], "-fuse-ld=*lld* --ld-path=*lld*") ? LTO_NONE : kind;
    if (kind == LTO_NONE || (kind == LTO_GCC && reason != REASON_LINK))
        return reason;
    struct strings arguments = strings_split("-flto=auto", " ");
    strings_extend(&arguments, &call->arguments);
    call->planned_link = kind == LTO_GCC;
    if (kind == LTO_LLVM)
        call->arguments = arguments; /* not even the plain link could do without */
    return command_read(&arguments, call->compiler.cplusplus, &call->command);
}

static void add_profile_options(const struct unit *unit, struct strings *options)
{
    const char *const training = getenv(TUNING_TRAIN_VARIABLE);
    const char *const shared = unit->shared_profile;
    const char *rest =
        "-Wno-profile-instr-unprofiled -Wno-profile-instr-out-of-date -Wno-backend-plugin";
    if (training) {
        strings_add(options,
                    shared ? string_format("-fprofile-generate=%s", shared) : "-fprofile-generate");
        rest = string_format("-fprofile-update=%s", training);
    } else if (shared) {
        strings_add(options, string_format("-fprofile-use=%s", shared));
    } else {
        /* GCC's plugin names the real profile, so that no path is recorded in the object. */
        rest = "-fprofile-use=/dev/null -fprofile-correction -Wno-missing-profile "
               "-Wno-coverage-mismatch";
    }
    const struct strings words = strings_split(rest, " ");
    strings_extend(options, &words);
}

/* LLVM reads its option before the plugin knows the unit, so the first source speaks for all. */
static const char *inline_threshold(const struct call *call)
{
    static const char option[] = "-finline-threshold=";
    const char *const options = plugin_job_file_options(&call->units[0].job);
    const char *const found = strstr(options, option);
    return found ? string_format("-inline-threshold=%lu", strtoul(found + strlen(option), NULL, 10))
                 : NULL;
}

struct strings planned_options(const struct call *call)
{
    const struct unit *profiled = NULL;
    const struct unit *lto = NULL;
    for (size_t i = 0; i < call->unit_count; i++) {
        profiled = !profiled && call->units[i].profiled ? &call->units[i] : profiled;
        lto = !lto && call->units[i].lto ? &call->units[i] : lto;
    }
    struct strings options = {0};
    if (profiled)
        add_profile_options(profiled, &options);
    const char *const threshold = call->unit_count > 0 ? inline_threshold(call) : NULL;
    if (threshold) {
        strings_add(&options, "-mllvm");
        strings_add(&options, threshold);
    }
    if (lto || call->planned_link)
        strings_add(&options, "-flto=auto");
    if (lto && call->toolchain.family == FAMILY_GCC) {
        struct hash seed = {0};
        hash_add_string(&seed, lto->name);
        strings_add(&options, string_format(SEED_OPTION "%.16s", hash_to_string(seed)));
    }
    /* The plain link compiles nothing, so it could not have warned. */
    if (call->planned_link)
        strings_add(&options, "-w");
    return options;
}
