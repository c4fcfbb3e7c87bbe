/* Compiles are dear and walks over known terrain are cheap. So each round builds every function
 * once, with whatever is most worth knowing about it, and the teams then breed on what is known. */
#include "train/evolve/evolve.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "base/rng.h"
#include "predict/decision/decision.h"
#include "train/evolve/fitness.h"
#include "train/evolve/holdout.h"
#include "train/evolve/subpopulation.h"

#include <time.h>

/* As shares of the bytes or the time: what a pass must save to be worth its compile time, and a
 * link to be more than chance. */
static const double step_size_penalty = 0.0001, link_size_penalty[2] = {0.0002, 0.00006};
/* What is held against an order that has not been built, when the best is picked. */
static const double deviation = 0.005;

/* Schedules have no steps in common, so every network must be built and each generation is dear. */
static const struct pace {
    size_t sizes[3]; /* of a class's team, the general one and the baseline */
    unsigned generations, rounds;
} paces[POLICY_COUNT] = {{{40, 80, 30}, 10, 1}, {{6, 14, 5}, 1, 3}};

/* The last rounds build only the best, so that none is picked for what is not known of it. */
enum { CLOSING_ROUNDS = 3 };

struct season {
    const struct evolution *evolution;
    struct fitness fitness;
    struct subpopulation subpopulations[SUBPOPULATION_COUNT];
    struct entrant best[SUBPOPULATION_COUNT];
    double saved[SUBPOPULATION_COUNT];
    uint64_t round;
};

static bool plays_on(size_t subpopulation, const struct transition_cache *transition_cache)
{
    return transition_cache->weight > 0 && (subpopulation >= FUNCTION_CLASS_GENERAL ||
                                            subpopulation == transition_cache->function_class);
}

static void assess(struct season *season, size_t index)
{
    const struct fitness *const fitness = &season->fitness;
    const enum policy policy = season->evolution->policy;
    const struct subpopulation *const subpopulation = &season->subpopulations[index];
    double most = -INFINITY;
    for (struct entrant *member = subpopulation->members;
         member < subpopulation->members + subpopulation->count; member++) {
        double saved = 0;
        double steps = 0;
        double unknown = 0;
        for (const struct transition_cache *it = fitness->transition_caches;
             it < fitness->transition_caches + fitness->count; it++) {
            if (!plays_on(index, it))
                continue;
            const struct journey journey = transition_cache_follow(it, member);
            saved += it->weight * journey.saved;
            steps += it->weight * (double)journey.steps;
            unknown += journey.known || policy == POLICY_SCHEDULE ? 0 : it->weight;
        }
        member->fitness =
            saved - step_size_penalty * steps -
            link_size_penalty[season->evolution->for_size] * member->choices.networks[policy].count;
        if (member->fitness - deviation * unknown > most && !choices_is_empty(&member->choices)) {
            most = member->fitness - deviation * unknown;
            season->best[index] = *member;
            season->saved[index] = saved;
        }
    }
}

static void breed(struct season *season, unsigned generations)
{
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++) {
        assess(season, i);
        for (unsigned generation = 0; generation < generations; generation++) {
            subpopulation_advance(&season->subpopulations[i]);
            assess(season, i);
        }
    }
}

/* One of the three teams that play on it. */
static size_t subpopulation_for(const struct transition_cache *transition_cache, size_t turn)
{
    return turn % 3 == 0 ? transition_cache->function_class : FUNCTION_CLASS_GENERAL + turn % 3 - 1;
}

static bool ask_for_best(const struct season *season,
                         const struct transition_cache *transition_cache, struct hash *rng,
                         struct entrant *asked)
{
    const size_t first = rng_below(rng, 3);
    for (size_t turn = first; turn < first + 3; turn++) {
        *asked = season->best[subpopulation_for(transition_cache, turn)];
        if (!transition_cache_follow(transition_cache, asked).known)
            return true;
    }
    return false;
}

/* From where the best order ends, runs untried passes until one changes the code. One build then
 * rules out many. */
static bool ask_for_scout(const struct season *season,
                          const struct transition_cache *transition_cache, struct hash *rng,
                          struct entrant *asked)
{
    const struct journey journey = transition_cache_follow(
        transition_cache, &season->best[subpopulation_for(transition_cache, rng_below(rng, 2))]);
    const uint64_t untried =
        journey.untried & season->subpopulations[FUNCTION_CLASS_GENERAL].population.lineage.outputs;
    struct choices scout = {.order =
                                journey.shortest.length > 1 ? journey.shortest : (struct order){0}};
    struct network *const network = &scout.networks[POLICY_ORDER];
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        if (untried >> pass & 1)
            network->links[network->count++] =
                (struct link){ORDER_AFTER_STOCK, (uint8_t)(FIRST_OUTPUT + pass),
                              (int8_t)(1 + rng_below(rng, INT8_MAX - 1))};
    network->links[network->count++] =
        (struct link){ORDER_CHANGES, FIRST_OUTPUT + PASS_STOP, INT8_MAX};
    *asked = entrant_of(&scout);
    return journey.known && untried;
}

/* The fitter of the first two that are not known here. */
static bool ask_for_member(const struct season *season,
                           const struct transition_cache *transition_cache, struct hash *rng,
                           struct entrant *asked)
{
    const struct subpopulation *const subpopulation =
        &season->subpopulations[subpopulation_for(transition_cache, rng_below(rng, 5))];
    const size_t first = rng_below(rng, subpopulation->count);
    size_t found = 0;
    for (size_t i = first; i < first + subpopulation->count && found < 2; i++) {
        const struct entrant *const member = &subpopulation->members[i % subpopulation->count];
        if (!transition_cache_follow(transition_cache, member).known &&
            (found++ == 0 || member->fitness > asked->fitness))
            *asked = *member;
    }
    return found > 0;
}

static struct entrant ask(const struct season *season, size_t index, bool closing)
{
    const struct transition_cache *const transition_cache =
        &season->fitness.transition_caches[index];
    struct hash rng = {season->round, index};
    hash_add_number(&rng, season->evolution->seed);
    const double lot = rng_uniform(&rng);
    struct entrant asked = {0};
    if (transition_cache->weight == 0)
        return asked;
    const bool found =
        ((closing || lot < 0.3) && ask_for_best(season, transition_cache, &rng, &asked)) ||
        (!closing && ((lot < 0.8 && ask_for_scout(season, transition_cache, &rng, &asked)) ||
                      ask_for_member(season, transition_cache, &rng, &asked)));
    return found ? asked : (struct entrant){0};
}

static bool play_round(struct season *season, bool closing)
{
    const struct pace *const pace = &paces[season->evolution->policy];
    const uint64_t mark = arena_mark();
    struct entrant *const asked = arena_alloc(season->fitness.count, sizeof *asked);
    struct evolution_progress progress = {.round = ++season->round};
    for (size_t i = 0; i < season->fitness.count; i++) {
        asked[i] = ask(season, i, closing);
        progress.functions += season->fitness.transition_caches[i].weight > 0;
    }
    if (!fitness_survey(&season->fitness, asked, &progress.bodies))
        return false;
    arena_release(mark);
    breed(season, closing || season->round % pace->rounds ? 0 : pace->generations);
    progress.generation = season->subpopulations[FUNCTION_CLASS_GENERAL].population.generation;
    progress.general = season->saved[FUNCTION_CLASS_GENERAL];
    progress.baseline = season->saved[SUBPOPULATION_BASELINE];
    for (enum function_class function_class = 0; function_class < FUNCTION_CLASS_GENERAL;
         function_class++)
        progress.classes += season->saved[function_class];
    season->evolution->show(&progress);
    return true;
}

static bool save(const struct season *season, const char *path)
{
    const uint64_t mark = arena_mark();
    struct text state = {0};
    pack_number(&state, season->round, 8);
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++)
        subpopulation_pack(&state, &season->subpopulations[i]);
    pack_hash(&state, hash_bytes(state.data, state.length));
    const bool done = file_publish(path, state.data, state.length);
    arena_release(mark);
    return done;
}

/* A state that is damaged is passed over: the teams start afresh, on all that was measured. */
static void start_subpopulations(struct season *season, const char *path)
{
    const struct evolution *const evolution = season->evolution;
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++)
        season->subpopulations[i] = subpopulation_found(&(const struct subpopulation_rules){
            evolution->family,
            evolution->policy,
            paces[evolution->policy]
                .sizes[i < FUNCTION_CLASS_GENERAL ? 0 : 1 + i - FUNCTION_CLASS_GENERAL],
            i == SUBPOPULATION_BASELINE,
            i < FUNCTION_CLASS_COUNT ? &evolution->incumbent->networks[i] : NULL,
            {evolution->seed, i}});
    struct text state = {0};
    if (!file_read(path, &state) || state.length < sizeof(struct hash))
        return;
    struct unpacker in = {state.data, state.length - sizeof(struct hash), false};
    if (!hash_equal(hash_bytes(in.at, in.left),
                    unpack_hash(&(struct unpacker){in.at + in.left, sizeof(struct hash), false})))
        return;
    season->round = unpack_number(&in, 8);
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++)
        subpopulation_unpack(&in, &season->subpopulations[i]);
}

static struct hash identity_of(const struct evolution *evolution)
{
    struct hash id = {evolution->seed, evolution->policy};
    hash_add_string(&id, MLCC_VERSION);
    hash_add_string(&id, evolution->compiler);
    hash_add_string(&id, evolution_level(evolution));
    hash_add_string(&id, strings_join(&evolution->programs, " "));
    return id;
}

static bool conclude(const struct season *season, struct policy_record *result)
{
    const struct evolution *const evolution = season->evolution;
    struct policy_set policy_set = {0};
    struct hash id = identity_of(evolution);
    *result = (struct policy_record){
        .options = evolution_level(evolution),
        .policy = policy_kinds[evolution->policy].name,
        .objective = evolution->for_size ? "size" : "speed",
        .programs = strings_join(&evolution->programs, RECORD_LIST_SEPARATOR),
        .rounds = season->round,
        .time = (uint64_t)time(NULL),
    };
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++) {
        /* A class whose best gains nothing keeps the stock heuristic. */
        const struct entrant *const best = &season->best[i];
        if (choices_is_empty(&best->choices) ||
            (i < FUNCTION_CLASS_GENERAL && season->saved[i] <= 0))
            continue;
        if (i < FUNCTION_CLASS_COUNT)
            policy_set.networks[i] = best->choices.networks[evolution->policy];
        hash_add_number(&id, best->key);
        *ARENA_PUSH(result->functions, result->count) = (struct function_record){
            .name = i < FUNCTION_CLASS_COUNT ? function_class_names[i] : "baseline",
            .choices = choices_copy(&best->choices)};
    }
    result->id = hash_to_string(id);
    return holdout_evaluate(evolution, &policy_set, result);
}

bool evolve(const struct evolution *evolution, struct policy_record *result)
{
    struct season season = {.evolution = evolution};
    const char *const folder =
        string_format("%s/evolutions/%s", evolution->work, hash_to_string(identity_of(evolution)));
    const char *const state = path_join(folder, "populations");
    if (!directory_make(folder) ||
        !fitness_open(evolution, path_join(folder, "surveys"), &season.fitness))
        return false;
    start_subpopulations(&season, state);
    breed(&season, 0);
    while (season.round < evolution->rounds && clock_seconds() < evolution->deadline)
        if (!play_round(&season, false) || !save(&season, state))
            return false;
    for (int round = 0; round < CLOSING_ROUNDS; round++)
        if (!play_round(&season, true))
            return false;
    return conclude(&season, result);
}
