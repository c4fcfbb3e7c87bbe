#include "train/learners/policies.h"

#include "base/compiler/identity.h"
#include "predict/options/decision.h"

static struct policy_set policy_set_in(const struct policy_record *record, enum policy policy)
{
    const enum policy_use default_use = use_find(record->default_use);
    struct policy_set policy_set = {
        .present = true, .default_use = default_use < USE_COUNT ? default_use : USE_STOCK};
    for (enum function_class function_class = 0; function_class < FUNCTION_CLASS_COUNT;
         function_class++) {
        const struct function_record *const entry = function_record_find(
            record->functions, record->count, function_class_names[function_class]);
        if (entry && entry->choices)
            policy_set.networks[function_class] = entry->choices->networks[policy];
    }
    return policy_set;
}

struct policy_table policies_gather(const struct dataset *dataset)
{
    struct policy_table policy_table = {0};
    uint64_t times[FAMILY_COUNT][2][POLICY_COUNT] = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++) {
        if (it->kind != RECORD_POLICY || !string_equal(it->policy.outcome, "ok"))
            continue;
        const enum family family = family_of_compiler(it->policy.compiler);
        const bool for_size = string_equal(it->policy.objective, "size");
        for (enum policy policy = 0; family < FAMILY_COUNT && policy < POLICY_COUNT; policy++) {
            if (string_equal(it->policy.policy, policy_kinds[policy].name) &&
                it->policy.time >= times[family][for_size][policy]) {
                times[family][for_size][policy] = it->policy.time;
                policy_table.of[family][for_size][policy] = policy_set_in(&it->policy, policy);
            }
        }
    }
    return policy_table;
}
