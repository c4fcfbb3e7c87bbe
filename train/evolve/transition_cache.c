#include "train/evolve/transition_cache.h"

#include "base/arena.h"
#include "predict/decision/decision.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A few functions change out of all proportion, and would decide everything. */
static const double most_effect = 0.3;
/* With this many samples a side, chance makes as much of a difference as decisions usually do. */
static const double telling_samples = 2000;
/* What a decision is taken to cost when the compile or the program fails with it. */
static const double failure = -0.3;

struct spot {
    struct stage stage;
    bool after_stock;
    bool ends; /* an order has stopped here, so `saved` is known */
    double saved;
    uint32_t next[PASS_COUNT]; /* 1 + the spot that a pass leads to, or 0 */
};

struct landing {
    uint64_t key;
    double saved;
};

static uint64_t code_of(const struct function_record *function)
{
    return strtoull(function->code, NULL, 16);
}

void terrain_start(struct terrain *terrain)
{
    *ARENA_PUSH(terrain->bodies, terrain->body_count) =
        (struct landing){code_of(terrain->plain), 0};
    terrain->asked = arena_extend(NULL, 0, sizeof *terrain->asked);
    terrain->spots = arena_extend(NULL, 0, sizeof *terrain->spots);
}

struct entrant entrant_of(const struct decision *decision)
{
    return (struct entrant){*decision, hash_bytes(decision, sizeof *decision).low, 0};
}

static const struct landing *find_landing(const struct landing *list, size_t count, uint64_t key)
{
    for (size_t i = 0; i < count; i++)
        if (list[i].key == key)
            return &list[i];
    return NULL;
}

static bool follow_order(const struct terrain *terrain, const struct decision *decision,
                         struct journey *journey)
{
    struct stepper stepper = stepper_start(decision, terrain->needs_stock, UINT64_MAX);
    const struct spot *at = terrain->spots;
    for (size_t pass; (pass = stepper_next(&stepper, decision, &at->stage)) != PASS_STOP;) {
        if (!at->next[pass])
            return false;
        const struct spot *const next = &terrain->spots[at->next[pass] - 1];
        if (next != at)
            journey->shortest.steps[journey->shortest.length++] = (uint8_t)pass;
        journey->steps += pass != PASS_STOCK;
        journey->saved = next->ends ? next->saved : journey->saved;
        at = next;
    }
    for (size_t pass = PASS_STOCK + 1; at->ends && at->after_stock && pass < PASS_COUNT; pass++)
        journey->untried |= (uint64_t)!at->next[pass] << pass;
    return at->ends;
}

struct journey terrain_follow(const struct terrain *terrain, const struct entrant *entrant)
{
    struct journey journey = {.known = decision_is_empty(&entrant->decision)};
    if (terrain->spot_count > 0 && entrant->decision.networks[POLICY_SCHEDULE].count == 0)
        journey.known = follow_order(terrain, &entrant->decision, &journey);
    const struct landing *const asked =
        journey.known ? NULL : find_landing(terrain->asked, terrain->asked_count, entrant->key);
    if (asked) {
        journey.known = true;
        journey.saved = asked->saved;
    }
    return journey;
}

bool terrain_is_new(const struct terrain *terrain, const struct function_record *tried)
{
    return !find_landing(terrain->bodies, terrain->body_count, code_of(tried));
}

static double saved_by(struct terrain *terrain, const struct function_record *tried, bool sound)
{
    const struct landing *const known =
        find_landing(terrain->bodies, terrain->body_count, code_of(tried));
    if (known)
        return known->saved;
    const double samples = (double)tried->base_samples;
    double saved = terrain->for_size
                       ? 1 - (double)tried->size / (double)terrain->plain->size
                       : (samples - (double)tried->samples) / (samples + telling_samples);
    saved = sound ? fmax(-most_effect, fmin(saved, most_effect)) : failure;
    *ARENA_PUSH(terrain->bodies, terrain->body_count) = (struct landing){code_of(tried), saved};
    return saved;
}

static size_t place_spot(struct terrain *terrain, const struct stage *stage, bool after_stock)
{
    for (size_t i = 0; i < terrain->spot_count; i++)
        if (terrain->spots[i].stage.fingerprint == stage->fingerprint &&
            terrain->spots[i].after_stock == after_stock)
            return i;
    *ARENA_PUSH(terrain->spots, terrain->spot_count) =
        (struct spot){.stage = *stage, .after_stock = after_stock};
    return terrain->spot_count - 1;
}

/* Steps over one of a trail's stages. */
static void read_stage(const char **trail, struct stage *stage)
{
    char *end;
    stage->fingerprint = strtoull(*trail + 1, &end, 16);
    for (size_t i = ORDER_FIRST_FEATURE; i < ORDER_INPUTS && *end == ','; i++)
        stage->inputs.of[i] = (int16_t)strtol(end + 1, &end, 10);
    *trail = end;
}

static void learn_trail(struct terrain *terrain, const struct function_record *tried, double saved)
{
    struct decision applied = {0};
    if (tried->flags)
        decision_parse(tried->flags, &applied);
    if (applied.order.length == 0)
        order_insert(&applied.order, 0, PASS_STOCK);
    terrain->needs_stock = tried->trail[0] == '1';
    const char *trail = tried->trail + 1;
    struct stage stage = {0};
    read_stage(&trail, &stage);
    size_t at = place_spot(terrain, &stage, false);
    for (size_t i = 0; i < applied.order.length && *trail == ';'; i++) {
        const size_t pass = applied.order.steps[i];
        read_stage(&trail, &stage);
        const size_t next =
            place_spot(terrain, &stage, terrain->spots[at].after_stock || pass == PASS_STOCK);
        terrain->spots[at].next[pass] = (uint32_t)next + 1;
        at = next;
    }
    terrain->spots[at].ends = true;
    terrain->spots[at].saved = saved;
}

void terrain_learn(struct terrain *terrain, const struct function_record *tried, bool sound)
{
    const bool applied = tried->size > 0 && (tried->flags || tried->trail);
    const double saved = applied ? saved_by(terrain, tried, sound) : failure;
    /* The compiler keeps facts that a fingerprint does not show, so a trail may not repeat. */
    *ARENA_PUSH(terrain->asked, terrain->asked_count) =
        (struct landing){strtoull(tried->hash, NULL, 16), saved};
    if (applied && tried->trail)
        learn_trail(terrain, tried, saved);
}
