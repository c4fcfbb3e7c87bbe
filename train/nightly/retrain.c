#include "train/nightly/retrain.h"

#include "base/arena.h"
#include "train/learners/links.h"
#include "train/learners/policies.h"
#include "train/learners/sizes.h"
#include "train/learners/tuned_overrides.h"
#include "train/nightly/promotion_gate.h"

#include <stdlib.h>
#include <string.h>

static const char *const family_names[FAMILY_COUNT] = {"GCC", "Clang"};
static const char *const size_target_names[SIZE_TARGET_COUNT] = {"GCC", "Clang", "GCC for Thumb"};

/* The most that the challenger may lose on the incumbent's programs: about what a change of seed
 * does. */
static const double tolerated_loss = 0.001;

struct retrain_state {
    const struct retraining *request;
    struct model model;     /* starts as the current model; winning parts replace its own */
    struct dataset trained; /* the records that the current model was trained on */
    struct provenance next; /* the provenance of the new model */
    struct strings reasons;
    bool changed;
};

static int compare_numbers(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool is_local(const struct retraining *request, const struct record *record)
{
    const struct record *const bundled = dataset_find(request->base, record->kind, record->id);
    return !bundled || !hash_equal(bundled->checksum, record->checksum);
}

static struct dataset find_trained(const struct retraining *request,
                                   const struct provenance *provenance)
{
    struct dataset trained = {0};
    for (const struct record *it = request->all->records;
         it < request->all->records + request->all->count; it++) {
        const bool used = provenance->count > 0 &&
                          bsearch(&it->checksum.low, provenance->records, provenance->count,
                                  sizeof *provenance->records, compare_numbers);
        const struct record *const record =
            used ? it : dataset_find(request->base, it->kind, it->id);
        if (record)
            *ARENA_PUSH(trained.records, trained.count) = *record;
    }
    return trained;
}

/* Loads the model to beat. That is the promoted one, unless it is damaged or was made before an
 * upgrade of mlcc; then it is the bundled one. */
static bool begin(struct retrain_state *state, const struct model_registry *registry)
{
    struct hash bundled;
    struct hash id;
    struct model promoted;
    if (!model_load(state->request->bundled, &state->model, &bundled))
        return false;
    if (!string_equal(registry->current, MODEL_REGISTRY_BUNDLED)) {
        state->changed = !model_load(registry->link, &promoted, &id) ||
                         !hash_equal(promoted.provenance.bundled, bundled);
        if (state->changed)
            strings_add(&state->reasons,
                        "the model in force was damaged, or made from another bundled one");
        else
            state->model = promoted;
    }
    state->trained = find_trained(state->request, &state->model.provenance);
    state->next = (struct provenance){.bundled = bundled, .seed = state->model.provenance.seed};
    return true;
}

static void note_records(struct retrain_state *state, const struct dataset *part)
{
    for (size_t i = 0; i < part->count; i++)
        if (is_local(state->request, &part->records[i]))
            *ARENA_PUSH(state->next.records, state->next.count) = part->records[i].checksum.low;
}

/* Returns whether the challenger wins, and notes the reason. */
static bool passes_gate(struct retrain_state *state, const char *compiler, const char *what,
                        struct advantage advantage)
{
    const bool wins = advantage.overall > 0 && advantage.known > -tolerated_loss;
    const char *const comparison =
        advantage.overall > 0 && !wins
            ? string_format("worse on the programs that the current one has data for (%+.2f%%)",
                            100 * advantage.known)
            : string_format("%s (%+.2f%%)", wins ? "better" : "no better", 100 * advantage.overall);
    strings_add(
        &state->reasons,
        string_format("on programs that neither trained on, the new model for %s with %s is %s",
                      what, compiler, comparison));
    state->changed |= wins;
    return wins;
}

static bool consider_speed(struct retrain_state *state, enum family family, enum base_level base)
{
    const struct retraining *const request = state->request;
    struct speed_model *const speed = &state->model.speeds[base][family];
    const struct learner *const in_force = speed->compiler ? learner_find(speed->learner) : NULL;
    struct training_setup incumbent = {
        .options = {in_force ? in_force : learner_default(family, base),
                    state->model.provenance.seed}};
    struct training_setup challenger = {
        .options = {request->learner ? request->learner : incumbent.options.learner,
                    request->seed ? *request->seed : incumbent.options.seed}};
    const struct dataset before = dataset_for_speed(&state->trained, family, base);
    const struct dataset after = dataset_for_speed(request->all, family, base);
    bool wins = false;
    if (after.count > 0 && (challenger.options.learner != incumbent.options.learner ||
                            !hash_equal(dataset_digest(&before), dataset_digest(&after)))) {
        struct advantage advantage;
        incumbent.training_data = training_data_gather(&state->trained, family, base, request->cpu);
        challenger.training_data = training_data_gather(request->all, family, base, request->cpu);
        if (!promotion_gate_for_speed(&incumbent, &challenger, &advantage))
            return false;
        wins = passes_gate(state, family_names[family],
                           base == BASE_O3 ? "speed over -O3" : "speed", advantage);
    }
    note_records(state, wins ? &after : &before);
    state->next.seed = wins ? challenger.options.seed : state->next.seed;
    return !wins || speed_train(&challenger.training_data, &challenger.options, speed);
}

/* Builds say little about other programs, so they are taken in if they change the choices for the
 * user's own code and do no harm. */
static bool learns_from_builds(struct retrain_state *state, enum size_target target,
                               const struct dataset *after, double advantage)
{
    const double least_changed = 0.05;
    const struct size_model learnt = sizes_train(after, target);
    const double changed = sizes_share_changed(&state->model.sizes[target], &learnt, after);
    if (changed < least_changed || advantage <= -tolerated_loss)
        return false;
    strings_add(&state->reasons,
                string_format("your builds for size with %s change the choices for %.0f%% of their "
                              "code, and the new model is no worse on other programs (%+.2f%%)",
                              size_target_names[target], 100 * changed, 100 * advantage));
    return state->changed = true;
}

static void consider_size(struct retrain_state *state, enum size_target target)
{
    const struct dataset before = dataset_for_size(&state->trained, target);
    const struct dataset after = dataset_for_size(state->request->all, target);
    bool wins = !hash_equal(dataset_digest(&before), dataset_digest(&after));
    if (wins) {
        const double advantage = promotion_gate_for_size(&before, &after, target);
        wins = learns_from_builds(state, target, &after, advantage) ||
               passes_gate(state, size_target_names[target], "size",
                           (struct advantage){.overall = advantage});
    }
    note_records(state, wins ? &after : &before);
    if (wins)
        state->model.sizes[target] = sizes_train(&after, target);
}

/* The model chooses among a few candidates, so new records often change no choice for the other
 * programs. They are then taken in, since they say something of their own program. */
static void consider_links(struct retrain_state *state)
{
    const struct dataset before = dataset_for_links(&state->trained);
    const struct dataset after = dataset_for_links(state->request->all);
    bool wins = !hash_equal(dataset_digest(&before), dataset_digest(&after));
    if (wins) {
        const struct link_examples known = link_examples_gather(&before);
        const struct link_examples all = link_examples_gather(&after);
        const double advantage = links_worth(&all, &all) - links_worth(&known, &all);
        wins = advantage > -tolerated_loss;
        strings_add(
            &state->reasons,
            string_format(
                "on programs that neither trained on, the new model for links is %s (%+.2f%%)",
                wins ? "no worse" : "worse", 100 * advantage));
        if (wins)
            state->model.link = links_train(&all, NULL);
    }
    state->changed |= wins;
    note_records(state, wins ? &after : &before);
}

static bool are_equal(const struct text pair[2])
{
    return pair[0].length == pair[1].length &&
           (pair[0].length == 0 || memcmp(pair[0].data, pair[1].data, pair[0].length) == 0);
}

/* Tuned overrides skip the promotion gate: each decision passed its tune's validation, on runs that
 * played no part in choosing it. */
static void consider_tuned_overrides(struct retrain_state *state)
{
    const struct tuned_overrides tuned_overrides = tuned_overrides_gather(state->request->all);
    struct text packed[2] = {0};
    tuned_overrides_pack(&packed[0], &state->model.tuned_overrides);
    tuned_overrides_pack(&packed[1], &tuned_overrides);
    if (tuned_overrides.count == 0 || are_equal(packed))
        return;
    state->model.tuned_overrides = tuned_overrides;
    state->changed = true;
    strings_add(&state->reasons, string_format("it knows %zu of your functions from tunes and runs",
                                               tuned_overrides.count));
}

/* Networks skip the gate too: they have already beaten the model's own on holdout programs. */
static void consider_networks(struct retrain_state *state)
{
    const struct policy_table policy_table = policies_gather(state->request->all);
    struct text packed[2] = {0};
    policy_table_pack(&packed[0], &state->model.policy_table);
    policy_table_pack(&packed[1], &policy_table);
    if (packed[1].length == 0 || are_equal(packed))
        return;
    state->model.policy_table = policy_table;
    state->changed = true;
    strings_add(&state->reasons, "it has newly evolved networks");
}

static const char *digest_of(const struct retrain_state *state)
{
    const struct retraining *const request = state->request;
    struct hash digest = dataset_digest(request->all);
    hash_add(&digest, state->next.bundled);
    return hash_to_string(digest);
}

static bool has_new_input(const struct retrain_state *state, const struct model_registry *registry)
{
    if (state->changed || state->request->learner)
        return true;
    if (registry->count > 0)
        return !string_equal(registry->events[registry->count - 1].id, digest_of(state));
    return !hash_equal(dataset_digest(&state->trained), dataset_digest(state->request->all));
}

bool retrain(struct retraining *retraining, struct model_registry *registry)
{
    struct retrain_state state = {.request = retraining};
    retraining->promoted = false;
    retraining->reason = "there is no new feedback";
    if (!begin(&state, registry))
        return false;
    if (!has_new_input(&state, registry))
        return true;
    consider_tuned_overrides(&state);
    consider_networks(&state);
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        for (enum base_level base = 0; base < BASE_COUNT; base++)
            if (!consider_speed(&state, family, base))
                return false;
    for (enum size_target target = 0; target < SIZE_TARGET_COUNT; target++)
        consider_size(&state, target);
    consider_links(&state);
    if (state.next.count > 0)
        qsort(state.next.records, state.next.count, sizeof *state.next.records, compare_numbers);
    state.model.provenance = state.next;

    const struct text bytes = model_encode(&state.model);
    retraining->promoted = state.changed;
    retraining->reason = state.reasons.count > 0 ? strings_join(&state.reasons, "; ")
                                                 : "the new feedback changes nothing in the model";
    const struct event_record event = {
        .id = digest_of(&state),
        .outcome = state.changed ? EVENT_PROMOTED : EVENT_DECLINED,
        .model = state.changed ? hash_to_string(model_id(&bytes)) : registry->current,
        .learner = state.model.speeds[BASE_O2][FAMILY_GCC].learner,
        .note = retraining->reason,
        .records = retraining->all->count,
    };
    return model_registry_commit(registry, event, state.changed ? &bytes : NULL);
}
