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
static const double step_price = 0.0001, link_price[2] = {0.0002, 0.00006};
/* What is held against an order that has not been built, when the best is picked. */
static const double doubt = 0.005;

/* Schedules have no steps in common, so every network must be built and each generation is dear. */
static const struct pace {
    size_t sizes[3]; /* of a class's team, the general one and the baseline */
    unsigned generations, rounds;
} paces[POLICY_COUNT] = {{{40, 80, 30}, 10, 1}, {{6, 14, 5}, 1, 3}};

/* The last rounds build only the best, so that none is picked for what is not known of it. */
enum { CLOSING_ROUNDS = 3 };

struct season {
    const struct evolution *evolution;
    struct field field;
    struct team teams[TEAM_COUNT];
    struct entrant best[TEAM_COUNT];
    double saved[TEAM_COUNT];
    uint64_t round;
};

const char *evolution_level(const struct evolution *evolution)
{
    if (!evolution->for_size)
        return RIG_SPEED_OPTIONS;
    return evolution->family == FAMILY_GCC ? "-Os" : "-Oz";
}

static bool plays_on(size_t team, const struct terrain *terrain)
{
    return terrain->weight > 0 && (team >= ROLE_GENERAL || team == terrain->role);
}

static void assess(struct season *season, size_t index)
{
    const struct field *const field = &season->field;
    const enum policy policy = season->evolution->policy;
    const struct team *const team = &season->teams[index];
    double most = -INFINITY;
    for (struct entrant *member = team->members; member < team->members + team->count; member++) {
        double saved = 0;
        double steps = 0;
        double unknown = 0;
        for (const struct terrain *it = field->terrains; it < field->terrains + field->count;
             it++) {
            if (!plays_on(index, it))
                continue;
            const struct journey journey = terrain_follow(it, member);
            saved += it->weight * journey.saved;
            steps += it->weight * (double)journey.steps;
            unknown += journey.known || policy == POLICY_SCHEDULE ? 0 : it->weight;
        }
        member->fitness =
            saved - step_price * steps -
            link_price[season->evolution->for_size] * member->decision.networks[policy].count;
        if (member->fitness - doubt * unknown > most && !decision_is_empty(&member->decision)) {
            most = member->fitness - doubt * unknown;
            season->best[index] = *member;
            season->saved[index] = saved;
        }
    }
}

static void breed(struct season *season, unsigned generations)
{
    for (size_t i = 0; i < TEAM_COUNT; i++) {
        assess(season, i);
        for (unsigned generation = 0; generation < generations; generation++) {
            team_advance(&season->teams[i]);
            assess(season, i);
        }
    }
}

/* One of the three teams that play on it. */
static size_t team_for(const struct terrain *terrain, size_t turn)
{
    return turn % 3 == 0 ? terrain->role : ROLE_GENERAL + turn % 3 - 1;
}

static bool ask_for_best(const struct season *season, const struct terrain *terrain,
                         struct hash *chance, struct entrant *asked)
{
    const size_t first = chance_below(chance, 3);
    for (size_t turn = first; turn < first + 3; turn++) {
        *asked = season->best[team_for(terrain, turn)];
        if (!terrain_follow(terrain, asked).known)
            return true;
    }
    return false;
}

/* From where the best order ends, runs untried passes until one changes the code. One build then
 * rules out many. */
static bool ask_for_scout(const struct season *season, const struct terrain *terrain,
                          struct hash *chance, struct entrant *asked)
{
    const struct journey journey =
        terrain_follow(terrain, &season->best[team_for(terrain, chance_below(chance, 2))]);
    const uint64_t untried =
        journey.untried & season->teams[ROLE_GENERAL].population.lineage.outputs;
    struct decision scout = {.order = journey.shortest.length > 1 ? journey.shortest
                                                                  : (struct order){0}};
    struct network *const network = &scout.networks[POLICY_ORDER];
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        if (untried >> pass & 1)
            network->links[network->count++] =
                (struct link){ORDER_AFTER_STOCK, (uint8_t)(FIRST_OUTPUT + pass),
                              (int8_t)(1 + chance_below(chance, INT8_MAX - 1))};
    network->links[network->count++] =
        (struct link){ORDER_CHANGES, FIRST_OUTPUT + PASS_STOP, INT8_MAX};
    *asked = entrant_of(&scout);
    return journey.known && untried;
}

/* The fitter of the first two that are not known here. */
static bool ask_for_member(const struct season *season, const struct terrain *terrain,
                           struct hash *chance, struct entrant *asked)
{
    const struct team *const team = &season->teams[team_for(terrain, chance_below(chance, 5))];
    const size_t first = chance_below(chance, team->count);
    size_t found = 0;
    for (size_t i = first; i < first + team->count && found < 2; i++) {
        const struct entrant *const member = &team->members[i % team->count];
        if (!terrain_follow(terrain, member).known &&
            (found++ == 0 || member->fitness > asked->fitness))
            *asked = *member;
    }
    return found > 0;
}

static struct entrant ask(const struct season *season, size_t index, bool closing)
{
    const struct terrain *const terrain = &season->field.terrains[index];
    struct hash chance = {season->round, index};
    hash_add_number(&chance, season->evolution->seed);
    const double lot = chance_uniform(&chance);
    struct entrant asked = {0};
    if (terrain->weight == 0)
        return asked;
    const bool found =
        ((closing || lot < 0.3) && ask_for_best(season, terrain, &chance, &asked)) ||
        (!closing && ((lot < 0.8 && ask_for_scout(season, terrain, &chance, &asked)) ||
                      ask_for_member(season, terrain, &chance, &asked)));
    return found ? asked : (struct entrant){0};
}

static bool play_round(struct season *season, bool closing)
{
    const struct pace *const pace = &paces[season->evolution->policy];
    const uint64_t mark = arena_mark();
    struct entrant *const asked = arena_alloc(season->field.count, sizeof *asked);
    struct evolution_progress progress = {.round = ++season->round};
    for (size_t i = 0; i < season->field.count; i++) {
        asked[i] = ask(season, i, closing);
        progress.functions += season->field.terrains[i].weight > 0;
    }
    if (!field_survey(&season->field, asked, &progress.bodies))
        return false;
    arena_release(mark);
    breed(season, closing || season->round % pace->rounds ? 0 : pace->generations);
    progress.generation = season->teams[ROLE_GENERAL].population.generation;
    progress.general = season->saved[ROLE_GENERAL];
    progress.baseline = season->saved[TEAM_BASELINE];
    for (enum role role = 0; role < ROLE_GENERAL; role++)
        progress.classes += season->saved[role];
    season->evolution->show(&progress);
    return true;
}

static bool save(const struct season *season, const char *path)
{
    const uint64_t mark = arena_mark();
    struct text state = {0};
    pack_number(&state, season->round, 8);
    for (size_t i = 0; i < TEAM_COUNT; i++)
        team_pack(&state, &season->teams[i]);
    pack_hash(&state, hash_bytes(state.data, state.length));
    const bool done = file_publish(path, state.data, state.length);
    arena_release(mark);
    return done;
}

/* A state that is damaged is passed over: the teams start afresh, on all that was measured. */
static void start_teams(struct season *season, const char *path)
{
    const struct evolution *const evolution = season->evolution;
    for (size_t i = 0; i < TEAM_COUNT; i++)
        season->teams[i] = team_found(&(const struct team_rules){
            evolution->family,
            evolution->policy,
            paces[evolution->policy].sizes[i < ROLE_GENERAL ? 0 : 1 + i - ROLE_GENERAL],
            i == TEAM_BASELINE,
            i < ROLE_COUNT ? &evolution->incumbent->networks[i] : NULL,
            {evolution->seed, i}});
    struct text state = {0};
    if (!file_read(path, &state) || state.length < sizeof(struct hash))
        return;
    struct unpacker in = {state.data, state.length - sizeof(struct hash), false};
    if (!hash_equal(hash_bytes(in.at, in.left),
                    unpack_hash(&(struct unpacker){in.at + in.left, sizeof(struct hash), false})))
        return;
    season->round = unpack_number(&in, 8);
    for (size_t i = 0; i < TEAM_COUNT; i++)
        team_unpack(&in, &season->teams[i]);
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

static bool conclude(const struct season *season, struct record *result)
{
    const struct evolution *const evolution = season->evolution;
    struct troupe troupe = {0};
    struct hash id = identity_of(evolution);
    *result = (struct record){
        .kind = RECORD_POLICY,
        .options = evolution_level(evolution),
        .mode = policy_table[evolution->policy].name,
        .objective = evolution->for_size ? "size" : "speed",
        .candidates = strings_join(&evolution->programs, RECORD_CANDIDATE_SEPARATOR),
        .round = season->round,
        .time = (uint64_t)time(NULL),
    };
    for (size_t i = 0; i < TEAM_COUNT; i++) {
        /* A class whose best gains nothing keeps the stock heuristic. */
        const struct entrant *const best = &season->best[i];
        if (decision_is_empty(&best->decision) || (i < ROLE_GENERAL && season->saved[i] <= 0))
            continue;
        if (i < ROLE_COUNT)
            troupe.networks[i] = best->decision.networks[evolution->policy];
        hash_add_number(&id, best->key);
        *ARENA_PUSH(result->functions, result->count) =
            (struct function_record){.name = i < ROLE_COUNT ? role_names[i] : "baseline",
                                     .flags = decision_to_string(&best->decision)};
    }
    result->id = hash_to_string(id);
    return jury_judge(evolution, &troupe, result);
}

bool evolve(const struct evolution *evolution, struct record *result)
{
    struct season season = {.evolution = evolution};
    const char *const folder =
        string_format("%s/evolutions/%s", evolution->work, hash_to_string(identity_of(evolution)));
    const char *const state = path_join(folder, "teams");
    if (!directory_make(folder) ||
        !field_open(evolution, path_join(folder, "surveys"), &season.field))
        return false;
    start_teams(&season, state);
    breed(&season, 0);
    while (season.round < evolution->rounds && clock_seconds() < evolution->deadline)
        if (!play_round(&season, false) || !save(&season, state))
            return false;
    for (int round = 0; round < CLOSING_ROUNDS; round++)
        if (!play_round(&season, true))
            return false;
    return conclude(&season, result);
}
