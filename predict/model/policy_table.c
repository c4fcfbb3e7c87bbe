#include "predict/model/policy_table.h"

#include "predict/decision/decision.h"

const char *const role_names[] = {"straight", "calling", "kernel", "looping", "general"};
const char *const use_names[] = {"stock", "general", "classes"};

enum { TROUPE_COUNT = FAMILY_COUNT * 2 * POLICY_COUNT };

enum role role_of(const struct features *features)
{
    const uint32_t *const of = features->of;
    if (of[SOURCE_LOOPS] + of[SOURCE_CALLEE_LOOPS] == 0)
        return of[SOURCE_CALLS] > 0 ? ROLE_CALLING : ROLE_STRAIGHT;
    return of[SOURCE_LOOPS] > 0 && of[SOURCE_LOOP_CALLS] == 0 ? ROLE_KERNEL : ROLE_LOOPING;
}

enum use use_find(const char *name)
{
    enum use use = 0;
    while (use < USE_COUNT && !string_equal(use_names[use], name))
        use++;
    return use;
}

const struct network *troupe_cast(const struct troupe *troupe, enum use use,
                                  const struct features *features)
{
    const struct network *const network =
        &troupe->networks[use == USE_GENERAL ? ROLE_GENERAL : role_of(features)];
    return use != USE_STOCK && network->count > 0 ? network : NULL;
}

struct place {
    size_t family, for_size, policy;
};

static struct place place_at(size_t index)
{
    return (struct place){index / POLICY_COUNT / 2, index / POLICY_COUNT % 2, index % POLICY_COUNT};
}

static const char *name_of(struct place place)
{
    return string_format("%s %s %s", place.family == FAMILY_GCC ? "gcc" : "clang",
                         place.for_size ? "size" : "speed", policy_table[place.policy].name);
}

void repertoire_pack(struct text *out, const struct repertoire *repertoire)
{
    for (size_t i = 0; i < TROUPE_COUNT; i++) {
        const struct place at = place_at(i);
        const struct troupe *const troupe = &repertoire->of[at.family][at.for_size][at.policy];
        if (!troupe->present)
            continue;
        struct strings texts = {0};
        for (enum role role = 0; role < ROLE_COUNT; role++) {
            struct decision decision = {0};
            decision.networks[at.policy] = troupe->networks[role];
            strings_add(&texts, decision_to_string(&decision));
        }
        pack_string(out, name_of(at));
        pack_string(out, use_names[troupe->usual]);
        pack_strings(out, &texts);
    }
}

/* What only a later version understands is left to the stock heuristic. */
void repertoire_unpack(struct unpacker *in, struct repertoire *repertoire)
{
    while (in->left > 0 && !in->failed) {
        const char *const name = unpack_string(in);
        const enum use usual = use_find(unpack_string(in));
        const struct strings texts = unpack_strings(in);
        for (size_t i = 0; i < TROUPE_COUNT; i++) {
            const struct place at = place_at(i);
            if (!string_equal(name, name_of(at)))
                continue;
            struct troupe *const troupe = &repertoire->of[at.family][at.for_size][at.policy];
            *troupe = (struct troupe){true, usual < USE_COUNT ? usual : USE_STOCK, {{0}}};
            struct decision decision;
            for (size_t role = 0; role < ROLE_COUNT && role < texts.count; role++)
                if (decision_parse(texts.items[role], &decision))
                    troupe->networks[role] = decision.networks[at.policy];
        }
    }
}
