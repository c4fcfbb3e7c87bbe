#include "train/learners/policies.h"

#include "base/compiler/identity.h"
#include "predict/decision/decision.h"

static struct troupe troupe_in(const struct record *record, enum policy policy)
{
    const enum use usual = use_find(record->method);
    struct troupe troupe = {.present = true, .usual = usual < USE_COUNT ? usual : USE_STOCK};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        const struct function_record *const entry = record_function(record, role_names[role]);
        struct decision decision;
        if (entry && entry->flags && decision_parse(entry->flags, &decision))
            troupe.networks[role] = decision.networks[policy];
    }
    return troupe;
}

struct repertoire policies_gather(const struct dataset *dataset)
{
    struct repertoire repertoire = {0};
    uint64_t times[FAMILY_COUNT][2][POLICY_COUNT] = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++) {
        if (!string_equal(it->kind, RECORD_POLICY) || !string_equal(it->outcome, "ok"))
            continue;
        const enum family family = family_of_compiler(it->compiler);
        const bool for_size = string_equal(it->objective, "size");
        for (enum policy policy = 0; family < FAMILY_COUNT && policy < POLICY_COUNT; policy++) {
            if (string_equal(it->mode, policy_table[policy].name) &&
                it->time >= times[family][for_size][policy]) {
                times[family][for_size][policy] = it->time;
                repertoire.of[family][for_size][policy] = troupe_in(it, policy);
            }
        }
    }
    return repertoire;
}
