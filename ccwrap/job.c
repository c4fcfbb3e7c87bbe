#include "ccwrap/job.h"

void job_add_function(struct unit_job *job, const char *name, const struct choices *choices,
                      bool linked)
{
    struct decision decision = {.scope = SCOPE_FUNCTION, .function = name};
    if (choices)
        decision.choices = *choices;
    plugin_job_decision(&job->lines, &decision, linked);
}

void job_add_user_limits(const struct unit_setup *setup, const struct unit_analysis *analysis,
                         struct text *lines)
{
    if (!setup->may_have_secrets)
        plugin_job_no_secrets(lines);
    text_append(lines, analysis->exclusions.data, analysis->exclusions.length);
    if (analysis->code.pragma_options.count > 0)
        plugin_job_pragma(lines);
}

static void add_functions(const struct unit_setup *setup, const struct unit_analysis *analysis,
                          struct unit_job *job)
{
    /* A function with no decision needs an empty line of its own if the line for its stem, or the
     * `*` line, could otherwise match it. */
    const bool matched_by_stem = setup->cplusplus && !analysis->probe.ran;
    for (const struct function_record *it = analysis->functions;
         it < analysis->functions + analysis->code.count; it++)
        if (it->choices || matched_by_stem)
            job_add_function(job, it->name, it->choices,
                             it->choices &&
                                 (analysis->file.verified || (it->tuned && !it->edited)));
    if (analysis->default_choices)
        job_add_function(job, "*", analysis->default_choices, false);
}

/* It is the same in every checkout, so that they can share a compiler cache. */
static struct hash answer_inputs(const struct unit_setup *setup,
                                 const struct unit_analysis *analysis)
{
    struct hash inputs = setup->settings_hash;
    hash_add(&inputs, setup->model_id);
    hash_add_string(&inputs, setup->name);
    hash_add_number(&inputs, setup->objective);
    hash_add_number(&inputs, analysis->sampled);
    hash_add_bytes(&inputs, setup->plan_text.data, setup->plan_text.length);
    return inputs;
}

struct unit_job job_make(const struct call *call, const struct unit_setup *setup,
                         const struct unit_analysis *analysis)
{
    struct unit_job job = {
        .file = analysis->file,
        .asks = analysis->asks,
        .answer_inputs = answer_inputs(setup, analysis),
        .plain_us = analysis->probe.cpu_us,
        .suppress_warnings = analysis->file.verified && call->probe_wrote_outputs &&
                             !analysis->probe.has_diagnostics,
    };
    const struct choices *any = analysis->default_choices;
    for (size_t i = 0; !any && i < analysis->code.count; i++)
        any = analysis->functions[i].choices;
    if (!call->toolchain.plugin) {
        job.options = any ? *any : job.options; /* all functions have the same */
        return job;
    }
    struct decision for_file = analysis->file.decision;
    const struct choices inlining = choices_in_phase(&for_file.choices, PHASE_INLINING);
    if (analysis->asks && origin_is_default(for_file.origin) && !choices_is_empty(&inlining)) {
        plugin_job_inlining(&job.lines, &inlining);
        text_append(&job.lines, analysis->cold_callers.data, analysis->cold_callers.length);
        for_file.choices = choices_in_phase(&for_file.choices, PHASE_LINK);
    }
    if (!choices_is_empty(&for_file.choices)) {
        text_append(&job.lines, analysis->profile_line.data, analysis->profile_line.length);
        plugin_job_decision(&job.lines, &for_file, false);
        if (analysis->has_opaque_math)
            plugin_job_opaque_math(&job.lines, analysis->plain_math);
        if (analysis->rounding_is_assumed)
            plugin_job_exact(&job.lines,
                             call->command.lto || file_decision_has(&analysis->file, KNOB_LTO));
    }
    /* Under LTO, excluded code must be marked for the link even if nothing changes here. */
    if (any || job.asks || job.lines.length > 0 || call->command.lto)
        job_add_user_limits(setup, analysis, &job.lines);
    if (any)
        add_functions(setup, analysis, &job);
    return job;
}

struct text job_lines_with_answers(const struct unit_job *job)
{
    struct text lines = {0};
    text_append(&lines, job->lines.data, job->lines.length);
    const struct strings answers = strings_split(job->answers.data ? job->answers.data : "", "\n");
    for (size_t i = 0; i < answers.count; i++)
        if (!string_ends(answers.items[i], "\t"))
            text_format(&lines, "function\t%s\n", answers.items[i]);
    return lines;
}

bool job_is_empty(const struct unit_job *job)
{
    return !job->asks && !job->file.pads_branches && job->lines.length == 0 &&
           choices_is_empty(&job->options);
}
