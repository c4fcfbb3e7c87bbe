#include "tune/search_loop.h"

#include "base/arena.h"
#include "base/rng.h"
#include "tune/feedback_writer.h"
#include "tune/report_data.h"
#include "tune/search/propose.h"

const double price_of_growth = 0.03;

/* For each second that new trials take, the seconds that earlier ones may run again. */
static const double racing_rate = 0.5;
/* As a share of the run time. */
static const double least_promise = 0.0002;
/* A file with less of the run time than this is compiled for only some of the trials. */
static const double share_worth_compiling = 0.1;

enum { MOST_BARREN = 12, ALIGN_TO_64 = 2 };

struct trial {
    struct duel duel;
    size_t *bodies; /* for each target; SIZE_MAX if the trial says nothing of it */
};

struct exploration *explore_start(struct lab *lab, struct build *reference, enum scope scope,
                                  double gain, double variance)
{
    struct exploration *const search = arena_alloc(1, sizeof *search);
    *search = (struct exploration){
        .lab = lab,
        .reference = reference,
        .standing = gain,
        .standing_variance = variance,
        .targets = targets_choose(lab, reference, scope),
        .allowance =
            lab->request->most_size * (double)lab->builds[0]->size - (double)reference->size,
        .trial_cost = lab->whole_cost / 2,
    };
    search->latest = arena_alloc(search->targets.count, sizeof *search->latest);
    search->nursery = targets_nursery(lab, &search->targets);
    findings_add_profile(lab, reference);
    return search;
}

/* Raises the price of bytes until the best bodies fit into the allowance together. */
static void set_prices(struct exploration *search)
{
    const double least =
        search->lab->for_size ? 0 : price_of_growth / (double)search->lab->builds[0]->size;
    for (int round = 0; round < 40; round++) {
        double growth = 0;
        for (size_t i = 0; i < search->targets.count; i++) {
            struct site *const site = &search->targets.items[i].site;
            site->price = least * pow(1.4, round);
            site->best = site_best_but(site, SIZE_MAX);
            growth += (double)site->bodies[site->best].size - (double)site->bodies[0].size;
        }
        if (growth <= fmax(0, search->allowance))
            break;
    }
}

/* Held at one alignment, a hot function runs the same however its neighbours change. */
static struct candidate candidate_of(const struct exploration *search,
                                     const struct decision *decisions, bool aligned)
{
    struct candidate candidate =
        candidate_copy(&search->lab->program, &search->reference->candidate);
    const bool of_files = search->targets.scope == SCOPE_INLINING;
    for (size_t i = 0; i < search->targets.count; i++) {
        const struct indices *const slots = &search->targets.items[i].slots;
        struct decision decision = decisions[i];
        if (aligned && !of_files && !search->targets.whole && !search->lab->for_size)
            decision.of[KNOB_ALIGN_FUNCTION] = ALIGN_TO_64;
        for (size_t j = 0; !decision_is_empty(&decision) && j < slots->count; j++) {
            const struct decision **const slot =
                &(of_files ? candidate.files : candidate.functions)[slots->items[j]];
            *slot = decision_overlay(*slot, &decision);
        }
    }
    return candidate;
}

/* Of one pair's measurement of a target that is expected to get this many samples. */
static double variance_of(const struct exploration *search, double before, double after)
{
    return search->lab->noise +
           (search->targets.whole ? 0 : 0.5 / (before + 1) + 0.8 / (after + 1));
}

static void observe_time(const struct exploration *search, const struct duel *duel,
                         struct target *target, size_t body)
{
    const struct tally *const last = &duel->last;
    if (search->targets.whole) {
        site_observe(&target->site, body, duel->ratios[duel->count - 1], variance_of(search, 0, 0));
        return;
    }
    /* The reference's count in this pair met the same disturbances, and its mean has less chance
     * in it, so half of each is taken. */
    const double usual =
        target_sum(target, search->reference->samples) / (search->reference->sample_total + 1);
    const double before =
        (target_sum(target, last->samples[0]) + usual * last->sample_total[0]) / 2;
    const double after = target_sum(target, last->samples[1]);
    site_observe(&target->site, body, log((before + 1) / (after + 1)),
                 variance_of(search, before, after));
}

/* Any of the trial's code that no sound run has had may be at fault. */
static void blame(struct exploration *search, const struct trial *trial)
{
    for (size_t i = 0; i < search->targets.count; i++) {
        struct site *const site = &search->targets.items[i].site;
        if (trial->bodies[i] != SIZE_MAX && trial->bodies[i] > 0 &&
            (site->bodies[trial->bodies[i]].weight == 0 || trial->duel.count > 0))
            site->bodies[trial->bodies[i]].failed = true;
    }
}

static void run_trial(struct exploration *search, struct trial *trial)
{
    const bool sound = search->lab->for_size ? !trial->duel.sides[1]->failure
                                             : duel_run_pair(search->lab, &trial->duel);
    if (lab_has_stopped(search->lab))
        return;
    findings_add_trial(search->lab, &trial->duel);
    if (!sound)
        blame(search, trial);
    for (size_t i = 0; i < search->targets.count; i++) {
        struct target *const target = &search->targets.items[i];
        struct site *const site = &target->site;
        const size_t body = trial->bodies[i];
        if (body == SIZE_MAX)
            continue;
        if (sound && search->lab->for_size)
            site_observe(
                site, body,
                log(((double)site->bodies[0].size + 1) / ((double)site->bodies[body].size + 1)),
                1e-8);
        else if (sound)
            observe_time(search, &trial->duel, target, body);
        site_review(site);
    }
    set_prices(search);
    if (sound && trial->duel.count <= 1)
        chronicle_add_candidate(search->lab, trial->duel.sides[1],
                                search->standing + duel_gain(&trial->duel), false);
    /* Each trial is a whole program, so one that has been run enough may be the best so far. */
    if (sound && trial->duel.count > 1)
        lab_offer_best(search->lab, search->standing + duel_gain(&trial->duel),
                       search->standing_variance + duel_variance(search->lab, &trial->duel));
}

/* Builds `latest`, and runs it if it has code that has not been measured, or if asked to. */
static void add_trial(struct exploration *search, bool run_anyway)
{
    struct lab *const lab = search->lab;
    const size_t known = lab->build_count;
    const struct candidate candidate = candidate_of(search, search->latest, true);
    struct build *const build = lab_build(lab, &candidate);
    search->barren++;
    if (lab_has_stopped(lab) || lab->build_count == known)
        return;
    search->trial_cost += (build->cost - search->trial_cost) / (search->trial_count == 0 ? 1 : 3);
    struct trial *const trial = ARENA_PUSH(search->trials, search->trial_count);
    trial->duel = duel_start(lab, search->reference, build);
    trial->bodies = arena_alloc(search->targets.count, sizeof *trial->bodies);
    for (size_t i = 0; i < search->targets.count; i++) {
        struct target *const target = &search->targets.items[i];
        const struct decision *const decision = &search->latest[i];
        trial->bodies[i] = SIZE_MAX;
        if ((search->targets.whole && decision_is_empty(decision)) ||
            (build->failure && site_has_tried(&target->site, decision)))
            continue;
        trial->bodies[i] = site_add(&target->site, decision,
                                    build->failure ? build->key.low : target_code(target, build),
                                    target_size(target, build));
        const struct body *const body = &target->site.bodies[trial->bodies[i]];
        if (body->weight == 0 && !body->failed)
            search->barren = 0;
    }
    if (search->barren == 0 || run_anyway)
        run_trial(search, trial);
    else
        findings_add_trial(lab, &trial->duel);
}

static double promise_of(const struct exploration *search, const struct trial *trial)
{
    const struct tally *const sum = &trial->duel.sum;
    const double samples = sum->sample_total[0] / fmax(1, (double)trial->duel.count);
    double promise = 0;
    for (size_t i = 0; !trial->duel.sides[1]->failure && i < search->targets.count; i++) {
        const struct site *const site = &search->targets.items[i].site;
        if (trial->bodies[i] != SIZE_MAX)
            promise +=
                site_promise(site, trial->bodies[i],
                             variance_of(search, site->share * samples, site->share * samples));
    }
    return promise;
}

/* Runs the most promising trial again, if any is worth it. Older ones have lost their snapshots. */
static bool race(struct exploration *search)
{
    const size_t window = search->lab->most_snapshots - 4;
    struct trial *best = NULL;
    double most = least_promise;
    for (size_t i = search->trial_count > window ? search->trial_count - window : 0;
         !search->lab->for_size && i < search->trial_count; i++) {
        const double promise = promise_of(search, &search->trials[i]);
        if (promise > most) {
            most = promise;
            best = &search->trials[i];
        }
    }
    if (best)
        run_trial(search, best);
    return best != NULL;
}

static bool has_time(const struct exploration *search, double until, size_t builds)
{
    const double need =
        (double)builds * search->trial_cost + (search->lab->for_size ? 0 : search->lab->pair_cost);
    return search->targets.count > 0 && search->lab->memo.spent + need <= until &&
           lab_time_left(search->lab) >= need;
}

static bool is_due(const struct exploration *search, const struct target *target, size_t turn)
{
    if (search->targets.whole)
        return target == &search->targets.items[turn % search->targets.count];
    double share = 0;
    for (size_t i = 0; i < search->targets.count; i++)
        share +=
            search->targets.items[i].unit == target->unit ? search->targets.items[i].site.share : 0;
    struct hash chance = {turn, target->unit};
    return search->lab->for_size || chance_uniform(&chance) < share / share_worth_compiling;
}

void explore_search(struct exploration *search, double seconds)
{
    const struct memo *const memo = &search->lab->memo;
    const double until = memo->spent + seconds;
    const size_t patience =
        (search->targets.scope == SCOPE_INLINING ? MOST_BARREN / 4 : MOST_BARREN) +
        search->targets.whole * search->targets.count;
    set_prices(search);
    while (search->barren < patience && has_time(search, until, 1)) {
        const double before = memo->spent;
        const double progress = 1 - (until - before) / seconds;
        if (search->nursery)
            nursery_review(search->nursery, progress);
        for (size_t i = 0; i < search->targets.count; i++) {
            struct target *const target = &search->targets.items[i];
            if (is_due(search, target, search->trial_count + search->barren))
                search->latest[i] = search->nursery ? nursery_propose(search->nursery, i)
                                                    : site_propose(&target->site, progress);
            else if (search->targets.whole)
                search->latest[i] = (struct decision){0};
        }
        add_trial(search, false);
        search->credit = fmin(search->credit, search->trial_cost + search->lab->pair_cost) +
                         racing_rate * (memo->spent - before);
        while (search->credit >= search->lab->pair_cost && has_time(search, until, 0) &&
               race(search))
            search->credit -= search->lab->pair_cost;
    }
}

static void choose_best(struct exploration *search, bool runners_up)
{
    for (size_t i = 0; i < search->targets.count; i++) {
        const struct site *const site = &search->targets.items[i].site;
        search->latest[i] =
            site->bodies[runners_up ? site_best_but(site, site->best) : site->best].decision;
    }
}

void explore_play_off(struct exploration *search, double seconds)
{
    const double until = search->lab->memo.spent + seconds;
    for (size_t rank = 0; !search->targets.whole && !search->lab->for_size && rank < 2 &&
                          has_time(search, until, 2 - rank);
         rank++) {
        choose_best(search, rank == 1);
        add_trial(search, true);
    }
    while (has_time(search, until, 0) && race(search))
        continue;
}

static size_t count_flags(const struct exploration *search)
{
    size_t count = 0;
    for (const struct target *target = search->targets.items;
         target < search->targets.items + search->targets.count; target++)
        count += decision_length(&target->site.bodies[target->site.best].decision);
    return count;
}

size_t explore_prune(struct exploration *search, double seconds)
{
    const double until = search->lab->memo.spent + seconds;
    const size_t before = count_flags(search);
    for (bool any = true; any && has_time(search, until, 1);) {
        any = false;
        for (size_t i = 0; i < search->targets.count; i++) {
            const bool waits = any && search->targets.whole;
            const bool pruned =
                !waits && site_propose_pruned(&search->targets.items[i].site, &search->latest[i]);
            if (search->targets.whole && !pruned)
                search->latest[i] = (struct decision){0};
            any |= pruned;
        }
        const size_t trials = search->trial_count;
        if (any)
            add_trial(search, false);
        any &= search->trial_count > trials;
        set_prices(search);
    }
    const size_t after = count_flags(search);
    return before > after ? before - after : 0;
}

double explore_gain(const struct exploration *search)
{
    double saved = 0;
    for (const struct target *target = search->targets.items;
         target < search->targets.items + search->targets.count; target++) {
        const struct body *const best = &target->site.bodies[target->site.best];
        if (target->site.best > 0)
            saved += target->site.share * fmax(0, 1 - exp(best->doubt - best->gain));
    }
    return -log(1 - fmin(saved, 0.9));
}

bool explore_best(struct exploration *search, bool aligned, struct candidate *candidate)
{
    set_prices(search);
    choose_best(search, false);
    *candidate = candidate_of(search, search->latest, aligned);
    return count_flags(search) > 0;
}
