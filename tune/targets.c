#include "tune/targets.h"

#include "base/arena.h"
#include "tune/defaults.h"

#include <math.h>
#include <stdlib.h>

/* A part with less of the samples than this cannot be timed in a few runs. */
static const double least_share = 0.008;

enum { MOST_TIMED = 40, MOST_SIZED = 300 };

uint64_t target_code(const struct target *target, const struct build *build)
{
    uint64_t code = target->measured.count == 0 ? build->code.low : 0;
    for (size_t i = 0; i < target->measured.count; i++)
        code += build->codes[target->measured.items[i]];
    return code;
}

uint64_t target_size(const struct target *target, const struct build *build)
{
    uint64_t size = target->measured.count == 0 ? build->size : 0;
    for (size_t i = 0; i < target->measured.count; i++)
        size += build->sizes[target->measured.items[i]];
    return size;
}

double target_sum(const struct target *target, const double *values)
{
    double sum = 0;
    for (size_t i = 0; i < target->measured.count; i++)
        sum += values[target->measured.items[i]];
    return sum;
}

static void add_index(struct indices *indices, size_t index)
{
    *ARENA_PUSH(indices->items, indices->count) = index;
}

static struct base_options base_options_of(const struct tuner *tuner, const struct build *reference,
                                           size_t index)
{
    const struct program_unit *const unit = &tuner->engine->program.units[index];
    const struct choices *const file = reference->variant.files[index];
    return (struct base_options){
        .family = tuner->engine->program.family,
        .compiler = tuner->engine->program.compiler,
        .level = unit->level,
        .cplusplus = unit->cplusplus,
        .profiled = unit->profiled || (file && file->of[KNOB_PROFILE]),
        .lto = unit->lto || (file && file->of[KNOB_LTO]),
        .for_size = tuner->engine->for_size,
        .has_no_secrets =
            settings_is(&tuner->request->measure.project->settings, SETTING_SECRETS, "none"),
        .options = &unit->options,
    };
}

static void add_functions(const struct tuner *tuner, const struct build *reference,
                          struct targets *targets)
{
    for (size_t i = 0; i < tuner->engine->program.function_count; i++) {
        if (tuner->engine->program.functions[i].fixed || reference->sizes[i] == 0)
            continue;
        struct target *const target = ARENA_PUSH(targets->items, targets->count);
        target->unit = tuner->engine->program.functions[i].places[0].unit;
        add_index(&target->decided, i);
        add_index(&target->measured, i);
    }
}

static void add_units(const struct tuner *tuner, struct targets *targets)
{
    const struct program *const program = &tuner->engine->program;
    for (size_t unit = 0; unit < program->unit_count; unit++) {
        struct target target = {.unit = unit};
        for (size_t i = 0; i < program->function_count; i++) {
            if (program->functions[i].places[0].unit != unit)
                continue;
            if (!targets->whole)
                add_index(&target.measured, i);
            if (targets->scope == SEARCH_FUNCTIONS && !program->functions[i].fixed)
                add_index(&target.decided, i);
        }
        if (targets->scope == SEARCH_INLINING && !program->units[unit].pinned &&
            target.measured.count > 0)
            add_index(&target.decided, unit);
        if (target.decided.count > 0)
            *ARENA_PUSH(targets->items, targets->count) = target;
    }
}

static void add_whole_program(const struct tuner *tuner, struct targets *targets)
{
    struct target target = {0};
    for (size_t i = 0; i < tuner->engine->program.unit_count; i++) {
        if (tuner->engine->program.units[i].live && !tuner->engine->program.units[i].pinned) {
            add_index(&target.decided, i);
            target.unit = i;
        }
    }
    if (target.decided.count > 0)
        *ARENA_PUSH(targets->items, targets->count) = target;
}

static int by_share(const void *left, const void *right)
{
    const struct target *const a = left;
    const struct target *const b = right;
    if (a->search_state.share != b->search_state.share)
        return a->search_state.share < b->search_state.share ? 1 : -1;
    return (a->decided.items[0] > b->decided.items[0]) -
           (a->decided.items[0] < b->decided.items[0]);
}

static void keep_largest_shares(const struct tuner *tuner, const struct build *reference,
                                struct targets *targets)
{
    for (struct target *it = targets->items; it < targets->items + targets->count; it++) {
        if (targets->whole)
            it->search_state.share = 1;
        else if (tuner->engine->for_size)
            it->search_state.share = (double)target_size(it, reference) / (double)reference->size;
        else
            it->search_state.share =
                target_sum(it, reference->samples) / (reference->sample_total + 1);
    }
    if (targets->count > 1)
        qsort(targets->items, targets->count, sizeof *targets->items, by_share);
    size_t kept = 0;
    while (kept < targets->count && kept < (tuner->engine->for_size ? MOST_SIZED : MOST_TIMED) &&
           targets->items[kept].search_state.share > (tuner->engine->for_size ? 0 : least_share))
        kept++;
    targets->count = kept;
}

static void start_search_state(const struct tuner *tuner, const struct build *reference,
                               const struct targets *targets, struct target *target)
{
    static const struct features unknown;
    const struct base_options base_options = base_options_of(tuner, reference, target->unit);
    struct search_state *const search_state = &target->search_state;
    if (targets->scope == SEARCH_INLINING)
        search_state->mutations = mutations_for_file(&base_options);
    else
        search_state->mutations = mutations_for_function(
            &base_options, tuner->model,
            targets->whole ? &unknown
                           : &tuner->engine->program.functions[target->decided.items[0]].features);
    search_state->defaults =
        targets->scope == SEARCH_INLINING
            ? defaults_for_unit(tuner, &reference->variant, target->unit)
            : defaults_for_function(tuner, &reference->variant, target->decided.items[0],
                                    search_state->share);
    /* No network has a say in inlining. */
    const bool evolves = tuner->request->strategy == STRATEGY_NEAT;
    search_state->strategy =
        evolves && targets->scope == SEARCH_INLINING ? STRATEGY_BAYES : tuner->request->strategy;
    search_state->rng =
        (struct hash){tuner->request->seed, 2 * target->decided.items[0] + targets->scope};
    search_state_start(search_state, target_code(target, reference),
                       target_size(target, reference));
}

struct targets targets_choose(const struct tuner *tuner, const struct build *reference,
                              enum search_scope scope)
{
    struct targets targets = {.scope = scope,
                              .whole = !tuner->engine->workloads.method.by_function};
    /* With LTO, inlining moves code and time from one file to another. */
    for (size_t i = 0; scope == SEARCH_INLINING && i < tuner->engine->program.unit_count; i++)
        targets.whole |=
            tuner->engine->program.units[i].live && base_options_of(tuner, reference, i).lto;
    if (scope == SEARCH_INLINING && targets.whole)
        add_whole_program(tuner, &targets);
    else if (scope == SEARCH_INLINING || targets.whole)
        add_units(tuner, &targets);
    else
        add_functions(tuner, reference, &targets);
    keep_largest_shares(tuner, reference, &targets);
    for (size_t i = 0; i < targets.count; i++)
        start_search_state(tuner, reference, &targets, &targets.items[i]);
    return targets;
}

const bool *targets_hot_functions(const struct tuner *tuner, const struct build *reference,
                                  const struct targets *targets)
{
    /* The others may take so much of the time. Unoptimised, they take a few times that. */
    const double cold_share = 0.015;
    const struct program *const program = &tuner->engine->program;
    if (targets->scope != SEARCH_FUNCTIONS || targets->whole || tuner->engine->for_size ||
        program->family != FAMILY_GCC)
        return NULL;
    bool *const hot = arena_alloc(program->function_count, sizeof *hot);
    /* Lowers the limit until what lies below it is little enough. No target does. */
    double cold = INFINITY;
    for (int halvings = 0; cold > cold_share * reference->sample_total; halvings++) {
        const double limit = ldexp(least_share * reference->sample_total, -halvings);
        cold = 0;
        for (size_t i = 0; i < program->function_count; i++) {
            hot[i] = reference->samples[i] > limit;
            cold += hot[i] ? 0 : reference->samples[i];
        }
    }
    return hot;
}

struct neat_strategy *targets_neat_strategy(const struct tuner *tuner,
                                            const struct targets *targets)
{
    if (targets->count == 0 || targets->items->search_state.strategy != STRATEGY_NEAT)
        return NULL;
    const struct settings *const settings = &tuner->request->measure.project->settings;
    const enum family family = tuner->engine->program.family;
    struct neat_strategy *const neat_strategy = arena_alloc(1, sizeof *neat_strategy);
    *neat_strategy = (struct neat_strategy){
        .family = family,
        .wanted = {[POLICY_ORDER] = !settings_is(settings, SETTING_ORDER, "stock"),
                   [POLICY_SCHEDULE] = !settings_is(settings, SETTING_SCHEDULE, "stock") &&
                                       family == FAMILY_GCC && !tuner->engine->for_size},
        .seed = tuner->request->seed,
        .search_states = arena_alloc(targets->count, sizeof(struct search_state *)),
        .count = targets->count,
    };
    for (enum policy policy = 0; tuner->model && policy < POLICY_COUNT; policy++)
        neat_strategy->ancestors[policy] =
            &tuner->model->policy_table.of[family][tuner->engine->for_size][policy]
                 .networks[FUNCTION_CLASS_GENERAL];
    for (size_t i = 0; i < targets->count; i++)
        neat_strategy->search_states[i] = &targets->items[i].search_state;
    return neat_strategy;
}
