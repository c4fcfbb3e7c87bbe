#include "learn/train/subjects.h"

#include "base/arena.h"
#include "base/host.h"
#include "learn/train/effects.h"

enum { LEAST_TRIALS = 8 };

/* A disaster says no more about a choice than a bad result does, and would swamp the rest. */
static const double worst_gain = -0.25, best_gain = 4;

static bool is_trial_of(const struct record *record, const struct record *profile)
{
    return string_equal(record->kind, RECORD_TRIAL) && string_equal(record->profile, profile->id) &&
           string_equal(record->outcome, "ok");
}

static const struct record *choose_profile(const struct dataset *dataset, const char *program)
{
    const char *const cpu = host_cpu();
    const struct record *best = NULL;
    size_t best_rank = 0;
    for (size_t i = 0; i < dataset->count; i++) {
        const struct record *const profile = &dataset->records[i];
        if (!string_equal(profile->kind, RECORD_PROFILE) ||
            !string_equal(profile->program, program) || !string_after(profile->compiler, "gcc-") ||
            !string_equal(profile->mode, "plain") || !string_equal(profile->objective, "speed"))
            continue;
        size_t rank = 0;
        for (size_t j = 0; j < dataset->count; j++)
            rank += is_trial_of(&dataset->records[j], profile);
        if (rank >= LEAST_TRIALS && string_equal(profile->cpu, cpu))
            rank += dataset->count;
        if (rank > best_rank) {
            best = profile;
            best_rank = rank;
        }
    }
    return best;
}

static bool observe(const struct function_record *plain, const struct function_record *tried,
                    struct observation *observation)
{
    if (tried->size == 0 || plain->size == 0 ||
        !decision_parse(tried->flags ? tried->flags : "", &observation->decision))
        return false;
    /* The model knows nothing of orders, and would credit their effects to the flags. */
    if (observation->decision.order.length > 0)
        return false;
    /* The same instructions run at the same speed, whatever the samples say. */
    if (plain->code && string_equal(plain->code, tried->code))
        return true;
    const double before = (double)tried->base_samples + 1;
    const double after = (double)tried->samples + 1;
    const double gain = portable_log(before / after);
    observation->gain = gain < worst_gain ? worst_gain : gain;
    observation->variance = 1 / before + 1 / after;
    observation->growth = portable_log((double)tried->size / (double)plain->size);
    return gain < best_gain;
}

static struct trials observe_all(const struct record *const *trials, size_t trial_count,
                                 const struct subject *subject)
{
    struct observation *observations = NULL;
    size_t count = 0;
    for (size_t i = 0; i < trial_count; i++) {
        for (size_t j = 0; j < trials[i]->count; j++) {
            const struct function_record *const tried = &trials[i]->functions[j];
            struct observation observation = {0};
            /* With nothing applied, as when the plugin objects, there is nothing to learn. */
            if (tried->flags && string_equal(tried->name, subject->function->name) &&
                string_equal(tried->unit, subject->function->unit) &&
                observe(subject->function, tried, &observation))
                *ARENA_PUSH(observations, count) = observation;
        }
    }
    return (struct trials){observations, count, NULL};
}

struct gathering {
    struct subjects subjects;
    struct trials *timed; /* of the subjects that have enough */
    size_t timed_count;
};

static void gather_program(const struct dataset *dataset, const struct record *profile,
                           struct gathering *gathering)
{
    struct subjects *const subjects = &gathering->subjects;
    const struct record **const trials = arena_alloc(dataset->count, sizeof(const struct record *));
    size_t trial_count = 0;
    for (size_t i = 0; i < dataset->count; i++)
        if (is_trial_of(&dataset->records[i], profile))
            trials[trial_count++] = &dataset->records[i];
    for (size_t i = 0; i < profile->count; i++) {
        const struct function_record *const function = &profile->functions[i];
        if (!function->features.known[GROUP_SOURCE] || function->samples > profile->samples)
            continue;
        struct subject *const subject = ARENA_PUSH(subjects->items, subjects->count);
        *subject = (struct subject){profile, function,
                                    (double)function->samples / (double)profile->samples, NULL};
        struct trials observed = observe_all(trials, trial_count, subject);
        if (observed.count >= LEAST_TRIALS) {
            observed.effects = subject->effects = arena_alloc(KNOB_COUNT, sizeof *subject->effects);
            *ARENA_PUSH(gathering->timed, gathering->timed_count) = observed;
        }
    }
}

struct subjects subjects_gather(const struct dataset *dataset)
{
    struct gathering gathering = {0};
    const struct strings programs = dataset_programs(dataset);
    for (size_t i = 0; i < programs.count; i++) {
        const struct record *const profile = choose_profile(dataset, programs.items[i]);
        if (profile)
            gather_program(dataset, profile, &gathering);
    }
    effects_fit(gathering.timed, gathering.timed_count);
    return gathering.subjects;
}
