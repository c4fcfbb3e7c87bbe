#include "predict/model/policy_table.h"

#include "predict/options/decision.h"

const char *const function_class_names[] = {"straight", "calling", "kernel", "looping", "general"};
const char *const use_names[] = {"stock", "general", "classes"};

enum { POLICY_SET_COUNT = FAMILY_COUNT * 2 * POLICY_COUNT };

enum function_class function_class_of(const struct features *features)
{
    const uint32_t *const of = features->of;
    if (of[SOURCE_LOOPS] + of[SOURCE_CALLEE_LOOPS] == 0)
        return of[SOURCE_CALLS] > 0 ? FUNCTION_CLASS_CALLING : FUNCTION_CLASS_STRAIGHT;
    return of[SOURCE_LOOPS] > 0 && of[SOURCE_LOOP_CALLS] == 0 ? FUNCTION_CLASS_KERNEL
                                                              : FUNCTION_CLASS_LOOPING;
}

enum policy_use use_find(const char *name)
{
    enum policy_use use = 0;
    while (use < USE_COUNT && !string_equal(use_names[use], name))
        use++;
    return use;
}

const struct network *policy_set_choose(const struct policy_set *policy_set, enum policy_use use,
                                        const struct features *features)
{
    const struct network *const network =
        &policy_set
             ->networks[use == USE_GENERAL ? FUNCTION_CLASS_GENERAL : function_class_of(features)];
    return use != USE_STOCK && network->count > 0 ? network : NULL;
}

struct set_key {
    size_t family, for_size, policy;
};

static struct set_key set_key_at(size_t index)
{
    return (struct set_key){index / POLICY_COUNT / 2, index / POLICY_COUNT % 2,
                            index % POLICY_COUNT};
}

static const char *name_of(struct set_key set_key)
{
    return string_format("%s %s %s", set_key.family == FAMILY_GCC ? "gcc" : "clang",
                         set_key.for_size ? "size" : "speed", policy_kinds[set_key.policy].name);
}

void policy_table_pack(struct text *out, const struct policy_table *policy_table)
{
    for (size_t i = 0; i < POLICY_SET_COUNT; i++) {
        const struct set_key at = set_key_at(i);
        const struct policy_set *const policy_set =
            &policy_table->of[at.family][at.for_size][at.policy];
        if (!policy_set->present)
            continue;
        struct strings texts = {0};
        for (enum function_class function_class = 0; function_class < FUNCTION_CLASS_COUNT;
             function_class++) {
            struct choices choices = {0};
            choices.networks[at.policy] = policy_set->networks[function_class];
            strings_add(&texts, choices_to_string(&choices));
        }
        pack_string(out, name_of(at));
        pack_string(out, use_names[policy_set->default_use]);
        pack_strings(out, &texts);
    }
}

/* A network that only a later version can read is skipped, so the compiler's own heuristic
 * decides. */
void policy_table_unpack(struct unpacker *in, struct policy_table *policy_table)
{
    while (in->left > 0 && !in->failed) {
        const char *const name = unpack_string(in);
        const enum policy_use default_use = use_find(unpack_string(in));
        const struct strings texts = unpack_strings(in);
        for (size_t i = 0; i < POLICY_SET_COUNT; i++) {
            const struct set_key at = set_key_at(i);
            if (!string_equal(name, name_of(at)))
                continue;
            struct policy_set *const policy_set =
                &policy_table->of[at.family][at.for_size][at.policy];
            *policy_set =
                (struct policy_set){true, default_use < USE_COUNT ? default_use : USE_STOCK, {{0}}};
            struct choices choices;
            for (size_t function_class = 0;
                 function_class < FUNCTION_CLASS_COUNT && function_class < texts.count;
                 function_class++)
                if (choices_parse(SCOPE_FUNCTION, texts.items[function_class], &choices))
                    policy_set->networks[function_class] = choices.networks[at.policy];
        }
    }
}
