#include "train/corpus/collect.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/signals.h"
#include "train/candidate_sets.h"
#include "train/corpus/random_choices.h"
#include "train/corpus/rig.h"

struct session {
    const struct collection *collection;
    struct rig rig;
    struct strings for_functions, for_files; /* the menus */
};

static bool find_profile(struct session *session)
{
    const struct record *const known =
        dataset_find(session->collection->earlier, RECORD_BASELINE, session->rig.profile.id);
    if (known) {
        session->rig.profile = known->baseline;
        return true;
    }
    if (!rig_profile(&session->rig, session->collection->pairs))
        return false;
    return session->collection->keep(
        &(const struct record){RECORD_BASELINE, .baseline = session->rig.profile},
        session->collection->context);
}

/* Every function gets the whole menu, each in an order of its own, and then random draws. Where
 * there is no loop few choices do anything, so the draws are wider. */
static struct choices choose_decision(const struct session *session,
                                      const struct function_record *function, uint64_t round)
{
    const struct strings *const candidate_set = &session->for_functions;
    struct hash seed = {round > candidate_set->count ? round : 0, 0};
    hash_add_string(&seed, function->unit);
    hash_add_string(&seed, function->name);
    if (round > candidate_set->count)
        return choices_draw(seed, session->collection->family,
                            round % 4 == 0 || function->features.of[ELF_BACKWARD_BRANCHES] == 0);
    struct choices choices;
    choices_parse(
        SCOPE_FUNCTION,
        candidate_set->items[(seed.low % candidate_set->count + round) % candidate_set->count],
        &choices);
    return choices;
}

/* Gives the trial a record for each hot function, and the plan a decision. */
static void draw_round(const struct session *session, struct trial_record *trial, struct plan *plan)
{
    for (size_t i = 0; i < session->rig.profile.count; i++) {
        const struct function_record *const function = &session->rig.profile.functions[i];
        const struct choices choices = choose_decision(session, function, trial->round);
        if (rig_is_hot(&session->rig, function))
            trial_add(trial, plan, function, &choices);
    }
}

/* Gives each file with a hot function the inlining settings, and the trial all of its functions. */
static void draw_files(const struct session *session, const char *settings,
                       struct trial_record *trial, struct plan *plan)
{
    const struct baseline_record *const profile = &session->rig.profile;
    struct strings units = {0};
    for (size_t i = 0; i < profile->count; i++) {
        const char *const unit = profile->functions[i].unit;
        if (!rig_is_hot(&session->rig, &profile->functions[i]) || strings_contain(&units, unit))
            continue;
        strings_add(&units, unit);
        struct decision *const entry = ARENA_PUSH(plan->entries, plan->count);
        *entry = (struct decision){.unit = unit, .scope = SCOPE_FILE};
        choices_parse(SCOPE_FILE, settings, &entry->choices);
    }
    /* One that the plain build inlines everywhere may now have code of its own. */
    for (const struct function_record *it = session->rig.all.functions;
         it < session->rig.all.functions + session->rig.all.count; it++)
        if (strings_contain(&units, it->unit))
            trial_add(trial, plan, it, NULL);
}

/* Inlining moves time and bytes between a file's functions, so only their sums mean anything. */
static void add_up_files(const char *settings, struct trial_record *trial)
{
    struct choices choices;
    choices_parse(SCOPE_FILE, settings, &choices);
    struct function_record *files = NULL;
    size_t count = 0;
    for (const struct function_record *it = trial->functions; it < trial->functions + trial->count;
         it++) {
        if (count == 0 || !string_equal(files[count - 1].unit, it->unit))
            *ARENA_PUSH(files, count) = (struct function_record){
                .unit = it->unit, .name = RECORD_WHOLE_FILE, .choices = choices_copy(&choices)};
        files[count - 1].size += it->size;
        files[count - 1].samples += it->samples;
        files[count - 1].base_samples += it->base_samples;
    }
    trial->functions = files;
    trial->count = count;
}

static const char *trial_id(const struct session *session, uint64_t round)
{
    return string_format("%s-%ju", session->rig.profile.id, (uintmax_t)round);
}

static bool run_round(const struct session *session, uint64_t round)
{
    const struct collection *const collection = session->collection;
    struct trial_record trial = {

        .id = trial_id(session, round),
        .program = session->rig.profile.program,
        .baseline = session->rig.profile.id,
        .round = round,
        .base_size = session->rig.profile.size,
    };
    if (dataset_find(collection->earlier, RECORD_TRIAL, trial.id))
        return true;
    struct plan plan = {0};
    /* The rounds for the files' menu follow those for the functions'. */
    const uint64_t beyond = round - 1 - session->for_functions.count;
    const char *const settings =
        beyond < session->for_files.count ? session->for_files.items[beyond] : NULL;
    if (settings)
        draw_files(session, settings, &trial, &plan);
    else
        draw_round(session, &trial, &plan);
    if (trial.count == 0)
        return error_set("the workload spends no time in the program's own functions");
    struct build build;
    if (!rig_build(&session->rig, &plan, &trial, &build))
        return false;
    /* What inlining changes is small, and is measured only once. */
    if (!rig_time(&session->rig, &build, collection->pairs * (settings ? 2 : 1), &trial))
        return false;
    if (settings)
        add_up_files(settings, &trial);
    for (size_t i = 0; i < trial.count; i++)
        trial.functions[i].features = (struct features){0}; /* the profile has them */
    return collection->keep(&(const struct record){RECORD_TRIAL, .trial = trial},
                            collection->context);
}

bool collect_program(const struct collection *collection, const char *program)
{
    struct session session = {
        .collection = collection,
        .rig.workspace = {program, collection->work, .compiler = collection->compiler,
                          .level = RIG_SPEED_OPTIONS},
        .for_functions = candidate_set_for_functions(collection->family),
        .for_files = candidate_set_for_files(collection->family),
    };
    bool done = rig_open(&session.rig) && find_profile(&session);
    uint64_t left = collection->rounds;
    for (uint64_t round = 1; done && left > 0 && clock_seconds() < collection->deadline; round++) {
        if (dataset_find(collection->shipped, RECORD_TRIAL, trial_id(&session, round)))
            continue;
        left--;
        const uint64_t mark = arena_mark();
        done = run_round(&session, round);
        arena_release(mark);
    }
    return done ||
           error_set("%s: %s", program, signals_interrupted() ? "interrupted" : error_last());
}
