/* A compile is slow, while following a network through cached transitions is fast. So each round
 * compiles every function once, with the individual whose result would be most informative. The
 * subpopulations then breed for several generations on the cached results alone. */
#include "train/evolve/evolve.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/rng.h"
#include "predict/options/decision.h"
#include "train/evolve/fitness.h"
#include "train/evolve/holdout.h"
#include "train/evolve/input_selection.h"
#include "train/evolve/subpopulation.h"

#include <time.h>

/* Fitness penalties, as shares of the bytes or the time. Each extra pass must pay for its compile
 * time. Each link of a network must save more than noise would; the two values are for speed and
 * for size. */
static const double step_penalty = 0.0001, link_penalty[2] = {0.0002, 0.00006};
/* When the best individual is picked, the penalty for each function that it has not been measured
 * on. */
static const double unknown_penalty = 0.005;

/* How fast each policy breeds. Schedules have no steps in common to cache, so every network must be
 * compiled, and there are fewer individuals and generations. */
static const struct breeding_schedule {
    /* Individuals in each class's subpopulation, the general one and the baseline. */
    size_t sizes[3];
    unsigned generations, rounds; /* breed this many generations, once in this many rounds */
} schedules[] = {{{40, 80, 30}, 10, 1}, {{6, 14, 5}, 1, 3}};

/* The last rounds compile only the best individuals, so that none wins on an unmeasured
 * estimate. */
enum { CLOSING_ROUNDS = 3 };
/* The lasso chooses the inputs for orders after each of the first rounds, and then they stay, so
 * that no more links are lost. The scheduler has fewer inputs than the lasso would keep. */
enum { INPUT_SELECTION_ROUNDS = 12 };

struct evolution_state {
    const struct evolution *evolution;
    struct fitness fitness;
    struct subpopulation subpopulations[SUBPOPULATION_COUNT];
    struct individual best[SUBPOPULATION_COUNT];
    double saved[SUBPOPULATION_COUNT];
    uint64_t round;
};

static bool applies_to(size_t subpopulation, const struct transition_cache *transition_cache)
{
    return transition_cache->weight > 0 && (subpopulation >= FUNCTION_CLASS_GENERAL ||
                                            subpopulation == transition_cache->function_class);
}

static void score_subpopulation(struct evolution_state *state, size_t index)
{
    const struct fitness *const fitness = &state->fitness;
    const enum policy policy = state->evolution->policy;
    const struct subpopulation *const subpopulation = &state->subpopulations[index];
    double most = -INFINITY;
    for (struct individual *individual = subpopulation->individuals;
         individual < subpopulation->individuals + subpopulation->count; individual++) {
        double saved = 0;
        double steps = 0;
        double unknown = 0;
        for (const struct transition_cache *it = fitness->transition_caches;
             it < fitness->transition_caches + fitness->count; it++) {
            if (!applies_to(index, it))
                continue;
            const struct rollout rollout = transition_cache_follow(it, individual);
            saved += it->weight * rollout.saved;
            steps += it->weight * (double)rollout.steps;
            unknown += rollout.known || policy == POLICY_SCHEDULE ? 0 : it->weight;
        }
        individual->fitness =
            saved - step_penalty * steps -
            link_penalty[state->evolution->for_size] * individual->choices.networks[policy].count;
        if (individual->fitness - unknown_penalty * unknown > most &&
            !choices_is_empty(&individual->choices)) {
            most = individual->fitness - unknown_penalty * unknown;
            state->best[index] = *individual;
            state->saved[index] = saved;
        }
    }
}

static void breed(struct evolution_state *state, unsigned generations)
{
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++) {
        score_subpopulation(state, i);
        for (unsigned generation = 0; generation < generations; generation++) {
            subpopulation_advance(&state->subpopulations[i]);
            score_subpopulation(state, i);
        }
    }
}

/* Three subpopulations apply to a function: that of its class, the general one and the baseline.
 * Returns the index of the one whose turn it is. */
static size_t subpopulation_for(const struct transition_cache *transition_cache, size_t turn)
{
    return turn % 3 == 0 ? transition_cache->function_class : FUNCTION_CLASS_GENERAL + turn % 3 - 1;
}

/* Picks the best individual of one of those subpopulations, if it is unmeasured on this
 * function. */
static bool pick_best(const struct evolution_state *state,
                      const struct transition_cache *transition_cache, struct hash *rng,
                      struct individual *picked)
{
    const size_t first = rng_below(rng, 3);
    for (size_t turn = first; turn < first + 3; turn++) {
        *picked = state->best[subpopulation_for(transition_cache, turn)];
        if (!transition_cache_follow(transition_cache, picked).known)
            return true;
    }
    return false;
}

/* Makes an individual that runs the best order, and then untried passes until one changes the code.
 * One compile then rules out many passes. */
static bool pick_untried_passes(const struct evolution_state *state,
                                const struct transition_cache *transition_cache, struct hash *rng,
                                struct individual *picked)
{
    const struct rollout rollout = transition_cache_follow(
        transition_cache, &state->best[subpopulation_for(transition_cache, rng_below(rng, 2))]);
    const uint64_t untried =
        rollout.untried & state->subpopulations[FUNCTION_CLASS_GENERAL].population.context.outputs;
    struct choices exploring = {.order = rollout.shortest.length > 1 ? rollout.shortest
                                                                     : (struct order){0}};
    struct network *const network = &exploring.networks[POLICY_ORDER];
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        if (untried >> pass & 1)
            network->links[network->count++] =
                (struct network_link){ORDER_AFTER_STOCK, (uint8_t)(FIRST_OUTPUT + pass),
                                      (int8_t)(1 + rng_below(rng, INT8_MAX - 1))};
    network->links[network->count++] =
        (struct network_link){ORDER_CHANGES, FIRST_OUTPUT + PASS_STOP, INT8_MAX};
    *picked = individual_of(&exploring);
    return rollout.known && untried;
}

/* Picks the fitter of two individuals that are unmeasured on this function. */
static bool pick_unknown_individual(const struct evolution_state *state,
                                    const struct transition_cache *transition_cache,
                                    struct hash *rng, struct individual *picked)
{
    const struct subpopulation *const subpopulation =
        &state->subpopulations[subpopulation_for(transition_cache, rng_below(rng, 5))];
    const size_t first = rng_below(rng, subpopulation->count);
    size_t found = 0;
    for (size_t i = first; i < first + subpopulation->count && found < 2; i++) {
        const struct individual *const individual =
            &subpopulation->individuals[i % subpopulation->count];
        if (!transition_cache_follow(transition_cache, individual).known &&
            (found++ == 0 || individual->fitness > picked->fitness))
            *picked = *individual;
    }
    return found > 0;
}

/* The individual to compile a function with in this round. It is empty if there is nothing to
 * learn. */
static struct individual pick_for_function(const struct evolution_state *state, size_t index,
                                           bool closing)
{
    const struct transition_cache *const transition_cache =
        &state->fitness.transition_caches[index];
    struct hash rng = {state->round, index};
    hash_add_number(&rng, state->evolution->seed);
    const double draw = rng_uniform(&rng);
    struct individual picked = {0};
    if (transition_cache->weight == 0)
        return picked;
    const bool found =
        ((closing || draw < 0.3) && pick_best(state, transition_cache, &rng, &picked)) ||
        (!closing && ((draw < 0.8 && pick_untried_passes(state, transition_cache, &rng, &picked)) ||
                      pick_unknown_individual(state, transition_cache, &rng, &picked)));
    return found ? picked : (struct individual){0};
}

static void select_inputs(struct evolution_state *state)
{
    const uint64_t ignored =
        input_selection_ignored(state->fitness.transition_caches, state->fitness.count);
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++)
        subpopulation_ignore_inputs(&state->subpopulations[i], ignored);
}

/* The names of the inputs that the networks may use. */
static struct strings input_names(const struct evolution_state *state)
{
    const struct genome_context *const context =
        &state->subpopulations[FUNCTION_CLASS_GENERAL].population.context;
    struct strings names = {0};
    for (size_t i = 0; i < context->inputs; i++)
        if (!(context->ignored_inputs >> i & 1))
            strings_add(&names, policy_kinds[state->evolution->policy].name_of(i));
    return names;
}

static bool run_round(struct evolution_state *state, bool closing)
{
    const struct breeding_schedule *const schedule = &schedules[state->evolution->policy];
    const uint64_t mark = arena_mark();
    struct individual *const picked = arena_alloc(state->fitness.count, sizeof *picked);
    struct evolution_progress progress = {.round = ++state->round};
    for (size_t i = 0; i < state->fitness.count; i++) {
        picked[i] = pick_for_function(state, i, closing);
        progress.functions += state->fitness.transition_caches[i].weight > 0;
    }
    if (!fitness_measure(&state->fitness, picked, &progress.new_versions))
        return false;
    arena_release(mark);
    if (state->evolution->policy == POLICY_ORDER && !closing &&
        state->round <= INPUT_SELECTION_ROUNDS) {
        select_inputs(state);
        progress.inputs = input_names(state);
    }
    breed(state, closing || state->round % schedule->rounds ? 0 : schedule->generations);
    progress.generation = state->subpopulations[FUNCTION_CLASS_GENERAL].population.generation;
    progress.general = state->saved[FUNCTION_CLASS_GENERAL];
    progress.baseline = state->saved[SUBPOPULATION_BASELINE];
    for (enum function_class function_class = 0; function_class < FUNCTION_CLASS_GENERAL;
         function_class++)
        progress.classes += state->saved[function_class];
    state->evolution->show(&progress);
    return true;
}

static bool save(const struct evolution_state *state, const char *path)
{
    const uint64_t mark = arena_mark();
    struct text packed = {0};
    pack_number(&packed, state->round, 8);
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++)
        subpopulation_pack(&packed, &state->subpopulations[i]);
    pack_hash(&packed, hash_bytes(packed.data, packed.length));
    const bool done = file_publish(path, packed.data, packed.length);
    arena_release(mark);
    return done;
}

/* Creates the subpopulations, and restores them from the checkpoint at `path`. If that is damaged
 * they start afresh, but the measurements are not lost: they are in the fitness log. */
static void start_subpopulations(struct evolution_state *state, const char *path)
{
    const struct evolution *const evolution = state->evolution;
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++)
        state->subpopulations[i] = subpopulation_create(&(const struct subpopulation_options){
            evolution->family,
            evolution->policy,
            schedules[evolution->policy]
                .sizes[i < FUNCTION_CLASS_GENERAL ? 0 : 1 + i - FUNCTION_CLASS_GENERAL],
            i == SUBPOPULATION_BASELINE,
            i < FUNCTION_CLASS_COUNT ? &evolution->incumbent->networks[i] : NULL,
            {evolution->seed, i}});
    struct text packed = {0};
    if (!file_read(path, &packed) || packed.length < sizeof(struct hash))
        return;
    struct unpacker in = {packed.data, packed.length - sizeof(struct hash), false};
    if (!hash_equal(hash_bytes(in.at, in.left),
                    unpack_hash(&(struct unpacker){in.at + in.left, sizeof(struct hash), false})))
        return;
    state->round = unpack_number(&in, 8);
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++)
        subpopulation_unpack(&in, &state->subpopulations[i]);
}

static struct hash identity_of(const struct evolution *evolution)
{
    struct hash id = {evolution->seed, evolution->policy};
    hash_add_string(&id, MLCC_VERSION);
    hash_add_string(&id, evolution->compiler);
    hash_add_string(&id, evolution_options(evolution));
    hash_add_string(&id, strings_join(&evolution->programs, " "));
    return id;
}

static bool make_policy_record(const struct evolution_state *state, struct policy_record *result)
{
    const struct evolution *const evolution = state->evolution;
    struct policy_set policy_set = {0};
    struct hash id = identity_of(evolution);
    *result = (struct policy_record){
        .options = evolution_options(evolution),
        .policy = policy_kinds[evolution->policy].name,
        .objective = evolution->for_size ? "size" : "speed",
        .programs = strings_join(&evolution->programs, RECORD_LIST_SEPARATOR),
        .rounds = state->round,
        .time = (uint64_t)time(NULL),
    };
    for (size_t i = 0; i < SUBPOPULATION_COUNT; i++) {
        /* A class whose best gains nothing keeps the stock heuristic. */
        const struct individual *const best = &state->best[i];
        if (choices_is_empty(&best->choices) ||
            (i < FUNCTION_CLASS_GENERAL && state->saved[i] <= 0))
            continue;
        if (i < FUNCTION_CLASS_COUNT)
            policy_set.networks[i] = best->choices.networks[evolution->policy];
        hash_add_number(&id, best->key);
        *ARENA_PUSH(result->functions, result->count) = (struct function_record){
            .name = i < FUNCTION_CLASS_COUNT ? function_class_names[i] : "baseline",
            .choices = choices_copy(&best->choices)};
    }
    result->id = hash_to_string(id);
    return holdout_evaluate(evolution, &policy_set, &state->best[SUBPOPULATION_BASELINE].choices,
                            result);
}

bool evolve(const struct evolution *evolution, struct policy_record *result)
{
    struct evolution_state state = {.evolution = evolution};
    const char *const folder =
        string_format("%s/evolutions/%s", evolution->work, hash_to_string(identity_of(evolution)));
    const char *const checkpoint = path_join(folder, "populations");
    if (!directory_make(folder) ||
        !fitness_open(evolution, path_join(folder, "surveys"), &state.fitness))
        return false;
    start_subpopulations(&state, checkpoint);
    breed(&state, 0);
    while (state.round < evolution->rounds && clock_seconds() < evolution->deadline)
        if (!run_round(&state, false) || !save(&state, checkpoint))
            return false;
    for (int round = 0; round < CLOSING_ROUNDS; round++)
        if (!run_round(&state, true))
            return false;
    return make_policy_record(&state, result);
}
