#include "ccwrap/inlining.h"

#include "ccwrap/floating_point.h"
#include "ccwrap/model_input.h"
#include "predict/decision/plugin_job.h"

bool inlining_is_open(const struct call *call, const struct unit *unit, const struct plan *plan)
{
    for (size_t i = 0; i < call->command.options.count; i++)
        if (string_matches(call->command.options.items[i], "-f*inlin* *=*inlin* -f*ipa-*"))
            return false;
    /* With Clang, one setting would reach every source of the call. */
    return unit->model && call->toolchain.plugin && unit->effort != EFFORT_QUICK &&
           unit->objective != OBJECTIVE_COMPILE_TIME && !call->command.freestanding &&
           (call->unit_count == 1 || call->toolchain.family == FAMILY_GCC) &&
           !plan_find_file(plan, unit->name) && !plan_find(plan, unit->name, "*");
}

/* The hottest of the file's own functions that was tuned speaks for it, or NULL. */
static const struct function_record *find_tuned(const struct unit *unit)
{
    const struct function_record *hottest = NULL;
    for (size_t i = 0; i < unit->record.count; i++) {
        const struct function_record *const function = &unit->record.functions[i];
        if (function->learnt && !unit->code.functions[i].in_header &&
            (!hottest || function->share > hottest->share))
            hottest = function;
    }
    return hottest;
}

static void predict(const struct call *call, const struct model *model, struct unit *unit)
{
    const struct speed_model *const speed = &model->speeds[call->toolchain.family];
    if (!speed->compiler || unit->objective != OBJECTIVE_SPEED ||
        !string_equal(call->command.level, "2"))
        return;
    struct candidate_scores file = {0};
    for (const struct function_record *it = unit->record.functions;
         it < unit->record.functions + unit->record.count; it++) {
        if (it->features.known[GROUP_SOURCE] && it->features.known[GROUP_ELF] &&
            it->features.known[GROUP_IR]) {
            /* Unlike a function's decision, this one may rest on the copy that this file has. */
            struct function_record copy = *it;
            copy.shared = 0;
            const struct model_input function = model_input_for(call, model, &copy);
            speed_scores_add_to_file(&function, &file);
        }
    }
    const size_t best = scores_best(&file, speed->predictors[FEATURE_SET_ALL].size_penalty);
    if (best < file.count)
        unit->inlining.flags = choices_spell(&file_knob_table, &file.decisions[best]);
}

void inlining_predict(struct call *call, struct unit *unit, const struct model *model)
{
    unit->inlining = (struct function_record){.name = RECORD_WHOLE_FILE};
    const struct function_record *const tuned = find_tuned(unit);
    bool ineligible = unit->code.ineligible;
    for (size_t i = 0; i < unit->record.count; i++)
        ineligible |= unit->record.functions[i].ineligible;
    if (tuned)
        unit->inlining.flags = tuned->file_flags;
    else if (!ineligible)
        predict(call, model, unit);
    if (unit->inlining.flags)
        unit->inlining.note = floating_point_file_hazard(call, unit, false);
    if (unit->inlining.note)
        unit->inlining.flags = NULL;
}

void inlining_settle(const struct call *call, struct unit *unit)
{
    struct choices choices;
    if (unit->inlining.note && !unit->record.note)
        unit->record.note =
            string_format("the file keeps its inlining settings, because %s", unit->inlining.note);
    if (!unit->inlining.flags ||
        !choices_parse_in(&file_knob_table, unit->inlining.flags, &choices))
        return;
    for (size_t i = 0; i < unit->record.count; i++)
        if (string_matches(unit->record.functions[i].origin, ORIGIN_PLAN " " ORIGIN_USER))
            return;
    choices_keep_inlining(&choices);
    for (size_t knob = 0; knob < FILE_KNOB_COUNT; knob++)
        choices.of[knob] = file_knob_is_for(knob, call->toolchain.family) ? choices.of[knob] : 0;
    if (choices_is_empty(&choices))
        return;
    unit->record.flags = choices_spell(&file_knob_table, &choices);
    unit->record.origin = ORIGIN_MODEL;
    plugin_job_file(&unit->file_job, unit->record.flags);
}
