#include "train/nightly/retrain.h"

#include "base/arena.h"
#include "train/learners/policies.h"
#include "train/learners/sizes.h"
#include "train/learners/tuned_overrides.h"
#include "train/nightly/promotion_gate.h"

#include <stdlib.h>
#include <string.h>

static const char *const family_names[FAMILY_COUNT] = {"GCC", "Clang"};

/* About what another seed changes. */
static const double tolerated_loss = 0.001;

struct night {
    const struct retraining *request;
    struct model model;     /* starts as the one in force */
    struct dataset trained; /* what that was trained on */
    struct provenance next; /* of what it becomes */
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
    const struct record *const shipped = dataset_find(request->base, record->kind, record->id);
    return !shipped || !hash_equal(shipped->checksum, record->checksum);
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

/* After an upgrade, or if the promoted model is damaged, the bundled one is what there is to beat.
 */
static bool begin(struct night *night, const struct history *history)
{
    struct hash bundled;
    struct hash id;
    struct model promoted;
    if (!model_load(night->request->bundled, &night->model, &bundled))
        return false;
    if (!string_equal(history->current, MODEL_REGISTRY_BUNDLED)) {
        night->changed = !model_load(history->link, &promoted, &id) ||
                         !hash_equal(promoted.provenance.bundled, bundled);
        if (night->changed)
            strings_add(&night->reasons,
                        "the model in force was damaged, or made from another bundled one");
        else
            night->model = promoted;
    }
    night->trained = find_trained(night->request, &night->model.provenance);
    night->next = (struct provenance){.bundled = bundled, .seed = night->model.provenance.seed};
    return true;
}

static void note_records(struct night *night, const struct dataset *part)
{
    for (size_t i = 0; i < part->count; i++)
        if (is_local(night->request, &part->records[i]))
            *ARENA_PUSH(night->next.records, night->next.count) = part->records[i].checksum.low;
}

/* Returns whether the rival wins. */
static bool judge(struct night *night, enum family family, const char *what, struct lead lead)
{
    const bool wins = lead.overall > 0 && lead.known > -tolerated_loss;
    const char *const verdict =
        lead.overall > 0 && !wins
            ? string_format("worse on those that the current one knows (%+.2f%%)", 100 * lead.known)
            : string_format("%s (%+.2f%%)", wins ? "better" : "no better", 100 * lead.overall);
    strings_add(
        &night->reasons,
        string_format("on programs that neither trained on, the new model for %s with %s is %s",
                      what, family_names[family], verdict));
    night->changed |= wins;
    return wins;
}

static struct training_data training_data_of(const struct dataset *dataset, enum family family,
                                             const char *cpu)
{
    return (struct training_data){speed_data_gather(dataset, family, cpu),
                                  speed_data_gather(dataset, FAMILY_COUNT - 1 - family, cpu)};
}

static bool consider_speed(struct night *night, enum family family)
{
    const struct retraining *const request = night->request;
    struct speed_model *const speed = &night->model.speeds[family];
    const struct learner *const in_force = speed->compiler ? learner_find(speed->learner) : NULL;
    struct contender holder = {
        .recipe = {in_force ? in_force : learner_default(family), night->model.provenance.seed}};
    struct contender rival = {
        .recipe = {request->learner ? request->learner : holder.recipe.learner,
                   request->seed ? *request->seed : holder.recipe.seed}};
    const struct dataset before = dataset_part(&night->trained, family, false);
    const struct dataset after = dataset_part(request->all, family, false);
    bool wins = false;
    if (after.count > 0 && (rival.recipe.learner != holder.recipe.learner ||
                            !hash_equal(dataset_digest(&before), dataset_digest(&after)))) {
        struct lead lead;
        holder.training_data = training_data_of(&night->trained, family, request->cpu);
        rival.training_data = training_data_of(request->all, family, request->cpu);
        if (!promotion_gate_for_speed(&holder, &rival, &lead))
            return false;
        wins = judge(night, family, "speed", lead);
    }
    note_records(night, wins ? &after : &before);
    night->next.seed = wins ? rival.recipe.seed : night->next.seed;
    return !wins || speed_train(&rival.training_data, &rival.recipe, speed);
}

static void consider_size(struct night *night, enum family family)
{
    const struct dataset before = dataset_part(&night->trained, family, true);
    const struct dataset after = dataset_part(night->request->all, family, true);
    const bool wins =
        !hash_equal(dataset_digest(&before), dataset_digest(&after)) &&
        judge(night, family, "size",
              (struct lead){.overall = promotion_gate_for_size(&before, &after, family)});
    note_records(night, wins ? &after : &before);
    if (wins)
        night->model.sizes[family] = sizes_train(&after, family);
}

static bool are_equal(const struct text pair[2])
{
    return pair[0].length == pair[1].length &&
           (pair[0].length == 0 || memcmp(pair[0].data, pair[1].data, pair[0].length) == 0);
}

/* These need no contest: each decision won its tune's verdict, on runs that did not choose it. */
static void consider_tuned_overrides(struct night *night)
{
    const struct tuned_overrides tuned_overrides = tuned_overrides_gather(night->request->all);
    struct text packed[2] = {0};
    tuned_overrides_pack(&packed[0], &night->model.tuned_overrides);
    tuned_overrides_pack(&packed[1], &tuned_overrides);
    if (tuned_overrides.count == 0 || are_equal(packed))
        return;
    night->model.tuned_overrides = tuned_overrides;
    night->changed = true;
    strings_add(&night->reasons, string_format("it knows %zu of your functions from tunes and runs",
                                               tuned_overrides.count));
}

/* Nor do these: they have beaten the model's own on programs that they did not evolve on. */
static void consider_networks(struct night *night)
{
    const struct policy_table policy_table = policies_gather(night->request->all);
    struct text packed[2] = {0};
    policy_table_pack(&packed[0], &night->model.policy_table);
    policy_table_pack(&packed[1], &policy_table);
    if (packed[1].length == 0 || are_equal(packed))
        return;
    night->model.policy_table = policy_table;
    night->changed = true;
    strings_add(&night->reasons, "it has newly evolved networks");
}

static const char *digest_of(const struct night *night)
{
    const struct retraining *const request = night->request;
    struct hash digest = dataset_digest(request->all);
    hash_add(&digest, night->next.bundled);
    return hash_to_string(digest);
}

static bool has_news(const struct night *night, const struct history *history)
{
    if (night->changed || night->request->learner)
        return true;
    if (history->count > 0)
        return !string_equal(history->events[history->count - 1].id, digest_of(night));
    return !hash_equal(dataset_digest(&night->trained), dataset_digest(night->request->all));
}

bool retrain(struct retraining *retraining, struct history *history)
{
    struct night night = {.request = retraining};
    retraining->promoted = false;
    retraining->reason = "there is no new feedback";
    if (!begin(&night, history))
        return false;
    if (!has_news(&night, history))
        return true;
    consider_tuned_overrides(&night);
    consider_networks(&night);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        if (!consider_speed(&night, family))
            return false;
        consider_size(&night, family);
    }
    if (night.next.count > 0)
        qsort(night.next.records, night.next.count, sizeof *night.next.records, compare_numbers);
    night.model.provenance = night.next;

    const struct text bytes = model_encode(&night.model);
    retraining->promoted = night.changed;
    retraining->reason = night.reasons.count > 0 ? strings_join(&night.reasons, "; ")
                                                 : "the new feedback changes nothing in the model";
    const struct event_record event = {
        .id = digest_of(&night),
        .outcome = night.changed ? EVENT_PROMOTED : EVENT_DECLINED,
        .model = night.changed ? hash_to_string(model_id(&bytes)) : history->current,
        .learner = night.model.speeds[FAMILY_GCC].learner,
        .note = retraining->reason,
        .records = retraining->all->count,
    };
    return model_registry_commit(history, event, night.changed ? &bytes : NULL);
}
