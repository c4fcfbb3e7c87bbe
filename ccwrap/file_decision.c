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

/* An exclusion holds for every compiler and every set of options. */
static void keep_only_exclusions(struct plan *plan)
{
    size_t kept = 0;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        if (choices_is_empty(&it->choices) && !decision_is_catch_all(it))
            plan->entries[kept++] = *it;
    *plan = (struct plan){.entries = plan->entries, .count = kept};
}

enum reason unit_read_plan(struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis, struct plan *plan)
{
    if (!plan_parse(&setup->plan_text, setup->project.plan_path, plan))
        return call_note_error(call, REASON_BAD_PLAN);
    const char *other = NULL;
    if (plan->compiler && !string_equal(plan->compiler, call->toolchain.name))
        other = plan->compiler;
    else if (plan->configurations.count > 0 &&
             !strings_contain(&plan->configurations, plan_configuration(&call->command.options)))
        other = string_format("the options %s", strings_join(&plan->configurations, ", or "));
    if (other) {
        analysis->note = string_format(NOTE_PLAN_IGNORED "it is for %s", other);
        keep_only_exclusions(plan);
    }
    analysis->file.tuned = plan->configurations.count > 0;
    return REASON_NONE;
}

/* Returns whether the unit's profile at `path` can be used, and puts the hash of its data in
 * `contents`. With Clang, `path` only names a profile that all units share. In a build for a PGO
 * run no data exists yet: with Clang an empty `path` is created here, and the tune fills it in
 * later. */
static bool open_profile(const struct call *call, struct unit_analysis *analysis,
                         const char *folder, const char *path, struct hash *contents)
{
    const bool instrumenting = getenv(TRIAL_PGO_RUN_VARIABLE);
    if (call->toolchain.family == FAMILY_GCC)
        return instrumenting || file_hash(path, contents);
    const char *const name = instrumenting ? PROFILE_RAW_FOLDER : profile_shared_name(path);
    if (!name)
        return false;
    const char *const shared = path_join(folder, name);
    strings_add(&analysis->code.headers, shared);
    const bool found = instrumenting ? directory_make(folder) && file_append(path, "", 0)
                                     : file_hash(shared, contents);
    analysis->file.shared_profile = found ? shared : NULL;
    return found;
}

/* Returns whether there is a profile to use, or one is to be written. */
static bool choose_profile(struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis)
{
    const char *const folder = profile_folder(setup->project.plan_path);
    const struct profile_key key = {setup->name, call->toolchain.name,
                                    plan_configuration(&call->command.options),
                                    analysis->code.tokens};
    const char *const path = profile_path(folder, &key);
    struct hash contents = {0};
    strings_add(&analysis->code.headers, path); /* the decision is redone if it comes or goes */
    if (open_profile(call, analysis, folder, path, &contents)) {
        plugin_job_profile(&analysis->profile_line, path, contents, setup->name);
        return true;
    }
    const enum profile_state state = profile_look_up(folder, &key);
    analysis->file.lost_profile = state != PROFILE_OTHER_OPTIONS;
    analysis->note = "the plan's profile is missing, so the file is built without one";
    if (state == PROFILE_STALE)
        analysis->note = "the profile is stale: the file has changed, so it is built without it";
    else if (state == PROFILE_OTHER_OPTIONS)
        analysis->note = "the workload did not run the file as built with these options";
    return false;
}

/* A profile and LTO need options on the command line, which reach every source of the call. */
static bool has_excluded_source(const struct call *call, const struct plan *plan)
{
    for (const struct unit *it = call->units; it < call->units + call->unit_count; it++) {
        const struct decision *const entry = plan_find_file(plan, it->setup.name);
        if (it->setup.skipped != REASON_NONE || (entry && choices_is_empty(&entry->choices)))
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

void file_decision_from_plan(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis, const struct plan *plan)
{
    const struct decision *const entry = plan_find_file(plan, setup->name);
    if (!entry || choices_is_empty(&entry->choices) || call->command.freestanding)
        return;
    if (!call->toolchain.plugin) {
        analysis->note = "the plan's line for this file needs the plugin";
        return;
    }
    struct decision decision = *entry;
    struct choices *const choices = &decision.choices;
    decision_restrict(&decision, call->toolchain.family, &call->reserved);
    if (has_excluded_source(call, plan)) {
        analysis->note = "the same call compiles an excluded file, so it has no profile or LTO";
        choices->of[KNOB_PROFILE] = choices->of[KNOB_LTO] = 0;
    }
    const char *const against_lto = choices->of[KNOB_LTO] ? reason_against_lto(call) : NULL;
    if (against_lto) {
        analysis->note = against_lto;
        choices->of[KNOB_LTO] = 0;
    }
    floating_point_restrict_file(call, analysis, choices);
    if (choices->of[KNOB_PROFILE] && !choose_profile(call, setup, analysis))
        choices->of[KNOB_PROFILE] = 0;
    if (choices_is_empty(choices))
        return;

    decision.origin = ORIGIN_PLAN;
    analysis->file.decision = decision;
    analysis->file.tuned = true;
}

bool file_decision_prevents_verification(const struct file_decision *file)
{
    return file_decision_has(file, KNOB_PROFILE) || file_decision_has(file, KNOB_LTO);
}

enum reason file_decision_add_lto_for_bitcode(struct call *call, enum reason reason)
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

static void add_profile_options(const struct file_decision *file, struct strings *options)
{
    const char *const counter_update = getenv(TRIAL_PGO_RUN_VARIABLE);
    const char *const shared = file->shared_profile;
    const char *rest =
        "-Wno-profile-instr-unprofiled -Wno-profile-instr-out-of-date -Wno-backend-plugin";
    if (counter_update) {
        strings_add(options,
                    shared ? string_format("-fprofile-generate=%s", shared) : "-fprofile-generate");
        rest = string_format("-fprofile-update=%s", counter_update);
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

/* LLVM reads this option before the plugin knows the unit, so the first source's threshold is used
 * for all. */
static const char *inline_threshold(const struct call *call)
{
    const char *const option =
        choices_option(&call->units[0].job.file.decision.choices, KNOB_INLINE_THRESHOLD);
    return option ? string_format("-%s", string_after(option, "-f")) : NULL;
}

struct strings file_decision_options(const struct call *call)
{
    const struct file_decision *profiled = NULL;
    for (size_t i = 0; !profiled && i < call->unit_count; i++)
        if (file_decision_has(&call->units[i].job.file, KNOB_PROFILE))
            profiled = &call->units[i].job.file;
    struct strings options = {0};
    if (profiled)
        add_profile_options(profiled, &options);
    /* This leaves in force what the driver makes of the user's options, such as -fno-vectorize. */
    if (call->unit_count > 0 && file_decision_has(&call->units[0].job.file, KNOB_LEVEL)) {
        strings_add(&options, "-Xclang");
        strings_add(&options, "-O3");
    }
    const char *const threshold = call->unit_count > 0 ? inline_threshold(call) : NULL;
    if (threshold) {
        strings_add(&options, "-mllvm");
        strings_add(&options, threshold);
    }
    return options;
}
