#include "tune/search_loop.h"

#include "base/arena.h"
#include "base/rng.h"
#include "tune/feedback_writer.h"
#include "tune/search/propose.h"
#include "tune/stage_results.h"

const double growth_penalty = 0.03;

/* For each second that new trials take, the seconds that earlier ones may run again. */
static const double racing_rate = 0.5;
/* A trial is run again only if that is expected to save this share of the run time. */
static const double least_value = 0.0002;
/* A file with less of the run time than this is compiled for only some of the trials. */
static const double share_worth_compiling = 0.1;

enum { MOST_OVERLAPPED = 4, MOST_STALLED = 12, ALIGN_TO_64 = 2 };

struct trial {
    struct ab_test ab_test;
    size_t *versions; /* for each target; SIZE_MAX if the trial says nothing of it */
};

struct search *search_start(struct tuner *tuner, struct build *reference, enum search_scope scope,
                            double gain, double variance)
{
    struct search *const search = arena_alloc(1, sizeof *search);
    *search = (struct search){
        .tuner = tuner,
        .reference = reference,
        .reference_gain = gain,
        .reference_variance = variance,
        .targets = targets_choose(tuner, reference, scope),
        .growth_allowed = tuner->request->most_size * (double)tuner->engine->builds[0]->size -
                          (double)reference->size,
        .trial_cost = tuner->engine->whole_cost / 2,
    };
    search->latest = arena_alloc(search->targets.count, sizeof *search->latest);
    search->hot = targets_hot_functions(tuner, reference, &search->targets);
    search->neat_strategy = targets_neat_strategy(tuner, &search->targets);
    feedback_write_baseline(tuner, reference);
    return search;
}

/* Raises the size penalty until the targets' best candidates together fit into the growth that is
 * allowed. */
static void set_size_penalties(struct search *search)
{
    const double least = search->tuner->engine->for_size
                             ? 0
                             : growth_penalty / (double)search->tuner->engine->builds[0]->size;
    for (int round = 0; round < 40; round++) {
        double growth = 0;
        for (size_t i = 0; i < search->targets.count; i++) {
            struct search_state *const search_state = &search->targets.items[i].search_state;
            search_state->size_penalty = least * pow(1.4, round);
            search_state->best = search_state_best_but(search_state, SIZE_MAX);
            growth += (double)search_state->versions[search_state->best].size -
                      (double)search_state->versions[0].size;
        }
        if (growth <= fmax(0, search->growth_allowed))
            break;
    }
}

/* Held at one alignment, a hot function runs the same however its neighbours change. */
static struct variant candidate_of(const struct search *search, const struct choices *decisions,
                                   bool aligned)
{
    struct variant variant =
        variant_copy(&search->tuner->engine->program, &search->reference->variant);
    const bool of_files = search->targets.scope == SEARCH_INLINING;
    for (size_t i = 0; i < search->targets.count; i++) {
        const struct indices *const decided = &search->targets.items[i].decided;
        struct choices choices = decisions[i];
        if (aligned && !of_files && !search->targets.whole && !search->tuner->engine->for_size)
            choices.of[KNOB_ALIGN_FUNCTION] = ALIGN_TO_64;
        for (size_t j = 0; !choices_is_empty(&choices) && j < decided->count; j++) {
            const struct choices **const slot =
                &(of_files ? variant.files : variant.functions)[decided->items[j]];
            *slot = choices_overlay(*slot, &choices);
        }
    }
    return variant;
}

/* The variance of one pair's measurement of a target with this many samples on the two sides. */
static double variance_of(const struct search *search, double before, double after)
{
    return search->tuner->engine->noise +
           (search->targets.whole ? 0 : 0.5 / (before + 1) + 0.8 / (after + 1));
}

static void observe_time(const struct search *search, const struct ab_test *ab_test,
                         struct target *target, size_t version)
{
    const struct run_totals *const last = &ab_test->last;
    if (search->targets.whole) {
        search_state_observe(&target->search_state, version, ab_test->ratios[ab_test->count - 1],
                             variance_of(search, 0, 0));
        return;
    }
    /* The reference's count in this pair met the same disturbances as the trial's, but its mean
     * over all pairs is less noisy. So half of each is taken. */
    const double usual =
        target_sum(target, search->reference->samples) / (search->reference->sample_total + 1);
    const double before =
        (target_sum(target, last->samples[0]) + usual * last->sample_total[0]) / 2;
    const double after = target_sum(target, last->samples[1]);
    search_state_observe(&target->search_state, version, log((before + 1) / (after + 1)),
                         variance_of(search, before, after));
}

/* After a failed run, any of the trial's code that has not been part of a correct run may be at
 * fault. */
static void mark_untested_code_failed(struct search *search, const struct trial *trial)
{
    for (size_t i = 0; i < search->targets.count; i++) {
        struct search_state *const search_state = &search->targets.items[i].search_state;
        if (trial->versions[i] != SIZE_MAX && trial->versions[i] > 0 &&
            (search_state->versions[trial->versions[i]].weight == 0 || trial->ab_test.count > 0))
            search_state->versions[trial->versions[i]].failed = true;
    }
}

/* If the first partial builds fail, that may be because they are partial. */
static bool gives_up_partial_builds(struct search *search, const struct build *failed)
{
    if (!failed->variant.hot || search->has_run)
        return false;
    search->hot = NULL;
    return true;
}

/* A partial build is slower and larger than it would be whole, except in its targets. */
static void report_trial(const struct search *search, const struct ab_test *ab_test)
{
    const struct build *const build = ab_test->sides[1];
    double saved = 0;
    double size = (double)(build->variant.hot ? search->reference : build)->size;
    for (const struct target *it = search->targets.items;
         build->variant.hot && it < search->targets.items + search->targets.count; it++) {
        saved += target_sum(it, ab_test->sum.samples[0]) - target_sum(it, ab_test->sum.samples[1]);
        size += (double)target_size(it, build) - (double)target_size(it, search->reference);
    }
    const double gain = search->reference_gain +
                        (build->variant.hot ? -log(1 - saved / (ab_test->sum.sample_total[0] + 1))
                                            : ab_test_gain(ab_test));
    if (ab_test->count <= 1)
        stage_add_candidate(search->tuner, size, gain, false);
    else
        tuner_offer_best(search->tuner, gain,
                         search->reference_variance +
                             ab_test_variance(search->tuner->engine, ab_test));
}

static void run_trial(struct search *search, struct trial *trial)
{
    const bool sound = search->tuner->engine->for_size
                           ? !trial->ab_test.sides[1]->failure
                           : ab_test_run_pair(search->tuner->engine, &trial->ab_test);
    if (engine_has_stopped(search->tuner->engine))
        return;
    feedback_write_trial(search->tuner, &trial->ab_test);
    if (!sound && gives_up_partial_builds(search, trial->ab_test.sides[1]))
        return;
    search->has_run |= sound;
    if (!sound)
        mark_untested_code_failed(search, trial);
    for (size_t i = 0; i < search->targets.count; i++) {
        struct target *const target = &search->targets.items[i];
        struct search_state *const search_state = &target->search_state;
        const size_t version = trial->versions[i];
        if (version == SIZE_MAX)
            continue;
        if (sound && search->tuner->engine->for_size)
            search_state_observe(search_state, version,
                                 log(((double)search_state->versions[0].size + 1) /
                                     ((double)search_state->versions[version].size + 1)),
                                 1e-8);
        else if (sound)
            observe_time(search, &trial->ab_test, target, version);
        search_state_review(search_state);
    }
    set_size_penalties(search);
    if (sound)
        report_trial(search, &trial->ab_test);
}

static struct variant trial_variant(const struct search *search)
{
    struct variant variant = candidate_of(search, search->latest, true);
    variant.hot = search->hot;
    return variant;
}

/* Adds a trial for the build of `latest`, unless that is one of the engine's first `known`. Returns
 * whether it has code that has not been measured. */
static bool add_trial(struct search *search, struct build *build, size_t known)
{
    struct tuner *const tuner = search->tuner;
    search->stalled++;
    if (engine_has_stopped(tuner->engine) || tuner->engine->build_count == known)
        return false;
    search->trial_cost += (build->cost - search->trial_cost) / (search->trial_count == 0 ? 1 : 3);
    struct trial *const trial = ARENA_PUSH(search->trials, search->trial_count);
    trial->ab_test = ab_test_start(tuner->engine, search->reference, build);
    trial->versions = arena_alloc(search->targets.count, sizeof *trial->versions);
    for (size_t i = 0; i < search->targets.count; i++) {
        struct target *const target = &search->targets.items[i];
        const struct choices *const choices = &search->latest[i];
        trial->versions[i] = SIZE_MAX;
        if ((search->targets.whole && choices_is_empty(choices)) ||
            (build->failure && search_state_has_tried(&target->search_state, choices)))
            continue;
        trial->versions[i] =
            search_state_add(&target->search_state, choices,
                             build->failure ? build->key.low : target_code(target, build),
                             target_size(target, build));
        const struct code_version *const version =
            &target->search_state.versions[trial->versions[i]];
        if (version->weight == 0 && !version->failed)
            search->stalled = 0;
    }
    if (search->stalled > 0)
        feedback_write_trial(tuner, &trial->ab_test);
    return search->stalled == 0;
}

/* Builds `latest`, and runs it if it has code that has not been measured, or if asked to. */
static void try_latest(struct search *search, bool run_anyway)
{
    const size_t known = search->tuner->engine->build_count;
    const size_t trials = search->trial_count;
    const struct variant variant = trial_variant(search);
    const bool is_new = add_trial(search, engine_build(search->tuner->engine, &variant), known);
    if (is_new || (run_anyway && search->trial_count > trials))
        run_trial(search, &search->trials[trials]);
}

static double value_of_rerunning(const struct search *search, const struct trial *trial)
{
    const struct run_totals *const sum = &trial->ab_test.sum;
    const double samples = sum->sample_total[0] / fmax(1, (double)trial->ab_test.count);
    double value = 0;
    for (size_t i = 0; !trial->ab_test.sides[1]->failure && i < search->targets.count; i++) {
        const struct search_state *const search_state = &search->targets.items[i].search_state;
        if (trial->versions[i] != SIZE_MAX)
            value += search_state_value_of_measuring(
                search_state, trial->versions[i],
                variance_of(search, search_state->share * samples, search_state->share * samples));
    }
    return value;
}

/* The trial that is most worth running again, other than the `count` in `chosen`; or NULL. Older
 * ones have lost their snapshots. */
static struct trial *most_promising(const struct search *search, struct trial *const *chosen,
                                    size_t count)
{
    const size_t window = search->tuner->engine->most_snapshots - 4;
    struct trial *best = NULL;
    double most = least_value;
    for (size_t i = search->trial_count > window ? search->trial_count - window : 0;
         !search->tuner->engine->for_size && i < search->trial_count; i++) {
        bool is_chosen = false;
        for (size_t j = 0; j < count; j++)
            is_chosen |= chosen[j] == &search->trials[i];
        const double value = is_chosen ? 0 : value_of_rerunning(search, &search->trials[i]);
        if (value > most) {
            most = value;
            best = &search->trials[i];
        }
    }
    return best;
}

static bool rerun_most_promising(struct search *search)
{
    struct trial *const best = most_promising(search, NULL, 0);
    if (best)
        run_trial(search, best);
    return best != NULL;
}

/* Builds `latest` while another core runs the last trial, if that is `waiting`, and as many earlier
 * ones as fit. Returns whether the new trial is waiting to be run. */
static bool try_latest_overlapped(struct search *search, bool waiting)
{
    struct engine *const engine = search->tuner->engine;
    struct trial *trials[MOST_OVERLAPPED];
    struct ab_test *ab_tests[MOST_OVERLAPPED];
    size_t count = 0;
    if (waiting)
        trials[count++] = &search->trials[search->trial_count - 1];
    while (count < MOST_OVERLAPPED &&
           ((double)count + 0.5) * engine->pair_cost < search->trial_cost &&
           (trials[count] = most_promising(search, trials, count)))
        count++;
    for (size_t i = 0; i < count; i++)
        ab_tests[i] = &trials[i]->ab_test;
    const size_t known = engine->build_count;
    const struct variant variant = trial_variant(search);
    struct build *const build = ab_tests_overlap(engine, ab_tests, count, &variant);
    for (size_t i = 0; i < count; i++)
        run_trial(search, trials[i]);
    if (!add_trial(search, build, known))
        return false;
    if (build->failure)
        run_trial(search, &search->trials[search->trial_count - 1]);
    return !build->failure;
}

static bool has_time(const struct search *search, double until, size_t builds)
{
    const double need = (double)builds * search->trial_cost +
                        (search->tuner->engine->for_size ? 0 : search->tuner->engine->pair_cost);
    return search->targets.count > 0 && tuner_time_spent(search->tuner) + need <= until &&
           tuner_time_left(search->tuner) >= need;
}

static bool is_due(const struct search *search, const struct target *target, size_t turn)
{
    if (search->targets.whole)
        return target == &search->targets.items[turn % search->targets.count];
    double share = 0;
    for (size_t i = 0; i < search->targets.count; i++)
        share += search->targets.items[i].unit == target->unit
                     ? search->targets.items[i].search_state.share
                     : 0;
    struct hash rng = {turn, target->unit};
    return search->tuner->engine->for_size || rng_uniform(&rng) < share / share_worth_compiling;
}

bool search_is_exhausted(const struct search *search)
{
    return search->stalled >=
           (search->targets.scope == SEARCH_INLINING ? MOST_STALLED / 4 : MOST_STALLED) +
               search->targets.whole * search->targets.count;
}

static void propose(struct search *search, double progress)
{
    if (search->neat_strategy)
        neat_strategy_review(search->neat_strategy, progress);
    for (size_t i = 0; i < search->targets.count; i++) {
        struct target *const target = &search->targets.items[i];
        /* The first trial gives every target its defaults. */
        if ((search->trial_count == 0 && !search->targets.whole) ||
            is_due(search, target, search->trial_count + search->stalled))
            search->latest[i] = search->neat_strategy
                                    ? neat_strategy_propose(search->neat_strategy, i)
                                    : search_state_propose(&target->search_state, progress);
        else if (search->targets.whole)
            search->latest[i] = (struct choices){0};
    }
}

void search_run(struct search *search, double seconds)
{
    const struct engine *const engine = search->tuner->engine;
    const double until = tuner_time_spent(search->tuner) + seconds;
    /* The other strategies need each result before they can propose again. */
    const bool overlaps = engine->workloads.method.overlaps && !engine->for_size &&
                          (search->tuner->request->strategy == STRATEGY_BAYES ||
                           search->tuner->request->strategy == STRATEGY_RANDOM);
    bool waiting = false;
    set_size_penalties(search);
    while (!search_is_exhausted(search) && has_time(search, until, 1)) {
        const double before = tuner_time_spent(search->tuner);
        propose(search, 1 - (until - before) / seconds);
        if (overlaps)
            waiting = try_latest_overlapped(search, waiting);
        else
            try_latest(search, false);
        /* Slow builds have left time enough for running trials again. */
        if (overlaps && search->trial_cost > 1.5 * engine->pair_cost)
            continue;
        search->credit = fmin(search->credit, search->trial_cost + engine->pair_cost) +
                         racing_rate * (tuner_time_spent(search->tuner) - before);
        while (search->credit >= engine->pair_cost && has_time(search, until, 0) &&
               rerun_most_promising(search))
            search->credit -= engine->pair_cost;
    }
    if (waiting)
        run_trial(search, &search->trials[search->trial_count - 1]);
}

static void choose_best(struct search *search, bool runners_up)
{
    for (size_t i = 0; i < search->targets.count; i++) {
        const struct search_state *const search_state = &search->targets.items[i].search_state;
        search->latest[i] =
            search_state
                ->versions[runners_up ? search_state_best_but(search_state, search_state->best)
                                      : search_state->best]
                .choices;
    }
}

void search_retest(struct search *search, double seconds)
{
    const double until = tuner_time_spent(search->tuner) + seconds;
    for (size_t rank = 0; !search->targets.whole && !search->tuner->engine->for_size && rank < 2 &&
                          has_time(search, until, 2 - rank);
         rank++) {
        choose_best(search, rank == 1);
        try_latest(search, true);
    }
    while (has_time(search, until, 0) && rerun_most_promising(search))
        continue;
}

static size_t count_flags(const struct search *search)
{
    size_t count = 0;
    for (const struct target *target = search->targets.items;
         target < search->targets.items + search->targets.count; target++)
        count += choices_length(&target->search_state.versions[target->search_state.best].choices);
    return count;
}

size_t search_simplify(struct search *search, double seconds)
{
    const double until = tuner_time_spent(search->tuner) + seconds;
    const size_t before = count_flags(search);
    for (bool any = true; any && has_time(search, until, 1);) {
        any = false;
        for (size_t i = 0; i < search->targets.count; i++) {
            const bool waits = any && search->targets.whole;
            const bool pruned =
                !waits && search_state_propose_simpler(&search->targets.items[i].search_state,
                                                       &search->latest[i]);
            if (search->targets.whole && !pruned)
                search->latest[i] = (struct choices){0};
            any |= pruned;
        }
        const size_t trials = search->trial_count;
        if (any)
            try_latest(search, false);
        any &= search->trial_count > trials;
        set_size_penalties(search);
    }
    const size_t after = count_flags(search);
    return before > after ? before - after : 0;
}

double search_gain(const struct search *search)
{
    double saved = 0;
    for (const struct target *target = search->targets.items;
         target < search->targets.items + search->targets.count; target++) {
        const struct code_version *const best =
            &target->search_state.versions[target->search_state.best];
        if (target->search_state.best > 0)
            saved += target->search_state.share * fmax(0, 1 - exp(best->deviation - best->gain));
    }
    return -log(1 - fmin(saved, 0.9));
}

bool search_best(struct search *search, bool aligned, struct variant *variant)
{
    set_size_penalties(search);
    choose_best(search, false);
    *variant = candidate_of(search, search->latest, aligned);
    return count_flags(search) > 0;
}
