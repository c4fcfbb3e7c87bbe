#include "ccwrap/decide/networks.h"

#include <string.h>

static enum policy_use use_for(const struct unit_setup *setup, enum policy policy,
                               const struct policy_set *policy_set)
{
    const enum policy_use use = use_find(settings_get(
        &setup->project.settings, policy == POLICY_ORDER ? SETTING_ORDER : SETTING_SCHEDULE));
    if (use < USE_COUNT)
        return use;
    /* Candidates are measured without a network, so none is added by default. */
    return setup->effort == EFFORT_THOROUGH ? USE_STOCK : policy_set->default_use;
}

void networks_add(const struct call *call, const struct unit_setup *setup,
                  const struct model *model, struct function_record *function)
{
    if (!call->toolchain.plugin || setup->objective == OBJECTIVE_COMPILE_TIME)
        return;
    for (enum policy policy = POLICY_ORDER; policy <= POLICY_SCHEDULE; policy++) {
        const struct policy_set *const policy_set =
            &model->policy_table
                 .of[call->toolchain.family][setup->objective == OBJECTIVE_SIZE][policy];
        const struct network *const network =
            policy_set_choose(policy_set, use_for(setup, policy, policy_set), &function->features);
        if (!network)
            continue;
        struct choices choices = function->choices ? *function->choices : (struct choices){0};
        if (policy == POLICY_ORDER)
            choices.order = (struct order){0};
        choices.networks[policy] = *network;
        function->note = function->choices ? function->note : "it follows an evolved network";
        function->choices = choices_copy(&choices);
        function->origin = ORIGIN_MODEL;
    }
}

void networks_add_for_nests(const struct model *model, enum family family, struct choices *choices)
{
    const struct policy_set *const policy_set = &model->policy_table.of[family][false][POLICY_NEST];
    if (choices->of[KNOB_JAM] && policy_set->default_use != USE_STOCK)
        choices->networks[POLICY_NEST] = policy_set->networks[FUNCTION_CLASS_GENERAL];
}

bool networks_choose_order(const struct choices *choices)
{
    return choices && choices->networks[POLICY_ORDER].count > 0;
}
