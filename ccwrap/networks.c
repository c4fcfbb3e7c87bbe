#include "ccwrap/networks.h"

#include <string.h>

static enum use use_for(const struct unit *unit, enum policy policy,
                        const struct policy_set *policy_set)
{
    const enum use use = use_find(settings_get(
        &unit->project.settings, policy == POLICY_ORDER ? SETTING_ORDER : SETTING_SCHEDULE));
    if (use < USE_COUNT)
        return use;
    /* What trial compiles have chosen is not to be changed unseen. */
    return unit->effort == EFFORT_THOROUGH ? USE_STOCK : policy_set->usual;
}

void networks_add(const struct call *call, const struct unit *unit, const struct model *model,
                  struct function_record *function)
{
    if (!call->toolchain.plugin || unit->objective == OBJECTIVE_COMPILE_TIME)
        return;
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++) {
        const struct policy_set *const policy_set =
            &model->policy_table
                 .of[call->toolchain.family][unit->objective == OBJECTIVE_SIZE][policy];
        const struct network *const network =
            policy_set_choose(policy_set, use_for(unit, policy, policy_set), &function->features);
        struct choices choices;
        if (!network || !choices_parse(function->flags ? function->flags : "", &choices))
            continue;
        if (policy == POLICY_ORDER)
            choices.order = (struct order){0};
        choices.networks[policy] = *network;
        function->note = function->flags ? function->note : "it follows an evolved network";
        function->flags = choices_to_string(&choices);
        function->origin = ORIGIN_MODEL;
    }
}

bool networks_choose_order(const char *flags)
{
    return flags && strstr(flags, policy_kinds[POLICY_ORDER].option);
}
