#include "ccwrap/file_decision.h"

#include "base/file.h"
#include "base/path.h"
#include "base/trial_protocol.h"
#include "ccwrap/floating_point.h"
#include "ccwrap/lto/link_command.h"
#include "extract/lto.h"
#include "predict/decision/pgo_profile.h"
#include "predict/decision/plugin_job.h"

#include <stdlib.h>
#include <string.h>

/* Whoever asks that code be left alone means it for every configuration. */
static void keep_only_exclusions(struct plan *plan)
{
    size_t kept = 0;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        if (choices_is_empty(&it->choices) && !decision_is_catch_all(it))
            plan->entries[kept++] = *it;
    *plan = (struct plan){.entries = plan->entries, .count = kept};
}

enum reason unit_read_plan(struct call *call, struct unit *unit, struct plan *plan)
{
    if (!plan_parse(&unit->plan, unit->project.plan_path, plan))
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
    const bool training = getenv(TRIAL_PGO_RUN_VARIABLE);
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
    const char *const folder = profile_folder(unit->project.plan_path);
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
        const struct decision *const entry = plan_find_file(plan, it->name);
        if (it->skipped != REASON_NONE || (entry && choices_is_empty(&entry->choices)))
            return true;
    }
    return false;
}

static const char *reason_against_lto(const struct call *call)
{
    struct link_command command;
    link_command_read(&call->arguments, &command);
    if (link_command_has(&command, "-fno-lto"))
        return "it is left out of LTO: the command line turns that off";
    if (link_command_has(&command, "-gsplit-dwarf*"))
        return "it is left out of LTO, which would not use its split debug information";
    /* With LTO, code is generated and assembled under the options of the link. */
    for (size_t i = 0; i < command.count; i++) {
        const char *const word = command.words[i].text;
        if (string_matches(word,
                           "-Wa,* -Xassembler -mllvm -ffixed-* -fcall-saved-* -fcall-used-*") &&
            !string_equal(word, "-Wa,--noexecstack"))
            return string_format("it is left out of LTO, which could lose its option %s", word);
    }
    return NULL;
}

void file_decision_from_plan(struct call *call, struct unit *unit, const struct plan *plan)
{
    const struct decision *const entry = plan_find_file(plan, unit->name);
    if (!entry || choices_is_empty(&entry->choices) || call->command.freestanding)
        return;
    if (!call->toolchain.plugin) {
        unit->record.note = "the plan's line for this file needs the plugin";
        return;
    }
    struct choices choices = entry->choices;
    const struct reserved_knobs reserved =
        knobs_reserved_in(&file_knob_table, &call->command.options);
    choices_drop_user_options(&choices, &reserved);
    for (size_t knob = FILE_KNOB_FIRST_INLINING; knob < FILE_KNOB_COUNT; knob++)
        if (!file_knob_is_for(knob, call->toolchain.family))
            choices.of[knob] = 0;
    if (has_excluded_source(call, plan)) {
        unit->record.note = "the same call compiles an excluded file, so it has no profile or LTO";
        choices.of[FILE_KNOB_PROFILE] = choices.of[FILE_KNOB_LTO] = 0;
    }
    const char *const against_lto = choices.of[FILE_KNOB_LTO] ? reason_against_lto(call) : NULL;
    if (against_lto) {
        unit->record.note = against_lto;
        choices.of[FILE_KNOB_LTO] = 0;
    }
    floating_point_restrict_file(call, unit, &choices);
    if (choices.of[FILE_KNOB_PROFILE] && !choose_profile(call, unit))
        choices.of[FILE_KNOB_PROFILE] = 0;
    if (choices_is_empty(&choices))
        return;
    unit->tuned = true;
    unit->profiled = choices.of[FILE_KNOB_PROFILE];
    unit->lto = choices.of[FILE_KNOB_LTO];
    unit->record.flags = choices_spell(&file_knob_table, &choices);
    unit->record.origin = ORIGIN_PLAN;
    plugin_job_file(&unit->file_job, unit->record.flags);
}

enum reason file_decision_consider_link(struct call *call, enum reason reason)
{
    struct link_command command;
    /* lld reads bitcode unasked. */
    if (!link_command_read(&call->arguments, &command) ||
        link_command_has(&command, "-fuse-ld=*lld* --ld-path=*lld*") ||
        !link_command_any_object(&command, lto_is_llvm_object))
        return reason;
    struct strings arguments = strings_split("-flto=auto", " ");
    strings_extend(&arguments, &call->arguments);
    call->arguments = arguments;
    return command_read(&arguments, call->compiler.cplusplus, &call->command);
}

static void add_profile_options(const struct unit *unit, struct strings *options)
{
    const char *const training = getenv(TRIAL_PGO_RUN_VARIABLE);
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

struct strings file_decision_options(const struct call *call)
{
    const struct unit *profiled = NULL;
    for (size_t i = 0; i < call->unit_count; i++)
        profiled = !profiled && call->units[i].profiled ? &call->units[i] : profiled;
    struct strings options = {0};
    if (profiled)
        add_profile_options(profiled, &options);
    const char *const threshold = call->unit_count > 0 ? inline_threshold(call) : NULL;
    if (threshold) {
        strings_add(&options, "-mllvm");
        strings_add(&options, threshold);
    }
    return options;
}
