#include "ccwrap/decide/file_decision.h"

#include "base/array.h"
#include "ccwrap/decide/branch_padding.h"
#include "ccwrap/decide/unit_profile.h"
#include "ccwrap/link/link_command.h"
#include "ccwrap/verify/floating_point.h"
#include "extract/elf/lto.h"
#include "predict/rules/link.h"

#include <string.h>

enum reason unit_read_plan(struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis, struct plan *plan)
{
    if (!plan_parse(&setup->plan_text, setup->project.plan_path, plan))
        return call_note_error(call, REASON_BAD_PLAN);
    const char *purpose = NULL;
    const bool has_profile = plan->compiler &&
                             !compilers_are_compatible(plan->compiler, call->toolchain.name) &&
                             unit_profile_exists(call, setup, analysis);
    analysis->fit = plan_keep_what_fits(plan, call->toolchain.name, has_profile,
                                        plan_configuration(&call->command.options), &purpose);
    if (purpose)
        analysis->note = string_format(
            "%sit is for %s",
            analysis->fit == FIT_NONE ? NOTE_PLAN_IGNORED : NOTE_PLAN_FLAGS_IGNORED, purpose);
    analysis->file.tuned = plan->configurations.count > 0;
    return REASON_NONE;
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
    if (call->command.limits_stack || call->command.reports_stack)
        return "it is left out of LTO, whose stack frames its options would not check or describe";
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

static bool is_position_independent(const struct call *call)
{
    bool is = false;
    for (size_t i = 0; i < call->command.options.count; i++)
        if (string_matches(call->command.options.items[i], "-f*pic -f*PIC -f*pie -f*PIE"))
            is = string_matches(call->command.options.items[i], "-fpic -fPIC");
    return is;
}

/* A plan with a line for all links has settled these. A plan's line for the file was measured
 * without local binding, which also changes the flow graphs that a profile counts. */
static struct choices choices_by_consent(const struct call *call, const struct unit_setup *setup,
                                         const struct unit_analysis *analysis,
                                         const struct decision *entry)
{
    const struct consent consent = settings_consent(&setup->project.settings);
    if (plan_find_link(&analysis->plan, "*") || (entry && choices_is_empty(&entry->choices)) ||
        analysis->exclusions.length > 0 || setup->objective == OBJECTIVE_COMPILE_TIME)
        return (struct choices){0};
    struct choices choices = link_choices_by_rule(&consent, setup->objective == OBJECTIVE_SIZE);
    choices.of[KNOB_LTO] &= !call->command.lto;
    choices.of[KNOB_BIND_LOCAL] &= !analysis->file.tuned && !entry && !call->command.uses_profile &&
                                   setup->objective != OBJECTIVE_SIZE;
    return choices;
}

void file_decision_make(struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis, const struct plan *plan)
{
    const struct decision *const entry = plan_find_file(plan, setup->name);
    struct decision decision = entry ? *entry : (struct decision){0};
    struct choices *const choices = &decision.choices;
    const struct choices by_consent = choices_by_consent(call, setup, analysis, entry);
    decision.scope = SCOPE_FILE;
    choices_merge(choices, &by_consent);
    choices->of[KNOB_INLINE_STDIO] = 0; /* here it is only the consent */
    /* Clang inlines such calls anyway, and with the option it would change functions' addresses. */
    choices->of[KNOB_BIND_LOCAL] &=
        call->toolchain.family == FAMILY_GCC && is_position_independent(call);
    if (choices_is_empty(choices) || call->command.freestanding)
        return;
    if (!call->toolchain.plugin) {
        analysis->note = entry ? "the plan's line for this file needs the plugin"
                               : "preparing it for the link needs the plugin";
        return;
    }
    decision_restrict(&decision, call->toolchain.family, &call->reserved);
    if (!strstr(call->toolchain.name, "-x86_64-"))
        choices->of[KNOB_ARCH] = choices->of[KNOB_TUNE] = choices->of[KNOB_BRANCH_PADDING] = 0;
    if (has_excluded_source(call, plan)) {
        analysis->note = "the same call compiles an excluded file, so it has no profile or LTO";
        choices->of[KNOB_PROFILE] = choices->of[KNOB_LTO] = choices->of[KNOB_BIND_LOCAL] = 0;
    }
    const char *const against_lto = choices->of[KNOB_LTO] ? reason_against_lto(call) : NULL;
    if (against_lto) {
        analysis->note = against_lto;
        choices->of[KNOB_LTO] = 0;
    }
    if (choices->of[KNOB_PROFILE] && !unit_profile_choose(call, setup, analysis))
        choices->of[KNOB_PROFILE] = 0;
    choices->of[KNOB_PARTIAL_TRAINING] &= choices->of[KNOB_PROFILE];
    /* A profile is collected before LTO, and serves builds with and without it. */
    choices->of[KNOB_LTO] &= !call->mode.counts_folder;
    floating_point_restrict_file(call, analysis, choices);
    if (!choices->of[KNOB_PROFILE])
        analysis->profile_line.length = 0;
    if (choices_is_empty(choices))
        return;

    decision.origin = entry ? ORIGIN_PLAN : ORIGIN_RULE;
    analysis->file.decision = decision;
    analysis->file.tuned |= entry != NULL;
    file_decision_set_sections(call, &analysis->file);
}

bool file_decision_prevents_verification(const struct file_decision *file)
{
    return file->decision.origin == ORIGIN_PLAN &&
           (file_decision_has(file, KNOB_PROFILE) || file_decision_has(file, KNOB_LTO));
}

void file_decision_set_sections(struct call *call, const struct file_decision *file)
{
    static const char *const options[][2] = {{"-ffunction-sections", "-fno-function-sections"},
                                             {"-fdata-sections", "-fno-data-sections"}};
    for (size_t i = 0; file_decision_has(file, KNOB_TRIM) && i < COUNT_OF(options); i++)
        if (!strings_contain(&call->last_options, options[i][0]) &&
            !strings_contain(&call->command.options, options[i][1]))
            strings_add(&call->last_options, options[i][0]);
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

/* LLVM reads this option before the plugin knows the unit, so the first source's threshold is used
 * for all. */
static const char *inline_threshold(const struct call *call)
{
    const char *const option =
        choices_option(&call->units[0].job.file.decision.choices, KNOB_INLINE_THRESHOLD);
    return option ? string_format("-%s", string_after(option, "-f")) : NULL;
}

/* The option that every source of the call has for the knob, or NULL. */
static const char *common_option(const struct call *call, size_t knob)
{
    const struct choices *const first =
        call->unit_count > 0 ? &call->units[0].job.file.decision.choices : NULL;
    for (size_t i = 1; first && i < call->unit_count; i++)
        if (call->units[i].job.file.decision.choices.of[knob] != first->of[knob])
            return NULL;
    return first ? choices_option(first, knob) : NULL;
}

static void add_processor_options(const struct call *call, struct strings *options)
{
    const char *const instruction_set = common_option(call, KNOB_ARCH);
    const char *const wanted[] = {instruction_set, instruction_set ? "-mno-fma" : NULL,
                                  common_option(call, KNOB_TUNE), branch_padding_option(call)};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (wanted[i])
            strings_add(options, wanted[i]);
}

struct strings file_decision_options(const struct call *call)
{
    const struct file_decision *profiled = NULL;
    for (size_t i = 0; !profiled && i < call->unit_count; i++)
        if (file_decision_has(&call->units[i].job.file, KNOB_PROFILE))
            profiled = &call->units[i].job.file;
    struct strings options = {0};
    if (profiled)
        unit_profile_add_options(call, profiled, &options);
    add_processor_options(call, &options);
    if (common_option(call, KNOB_BIND_LOCAL))
        strings_add(&options, "-fno-semantic-interposition");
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
