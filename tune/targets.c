#include "tune/targets.h"

#include "base/arena.h"

#include <stdlib.h>

/* A part with less of the samples than this cannot be timed in a few runs. */
static const double least_share = 0.008;

enum { MOST_TIMED = 40, MOST_SIZED = 300 };

uint64_t target_code(const struct target *target, const struct build *build)
{
    uint64_t code = target->members.count == 0 ? build->code.low : 0;
    for (size_t i = 0; i < target->members.count; i++)
        code += build->codes[target->members.items[i]];
    return code;
}

uint64_t target_size(const struct target *target, const struct build *build)
{
    uint64_t size = target->members.count == 0 ? build->size : 0;
    for (size_t i = 0; i < target->members.count; i++)
        size += build->sizes[target->members.items[i]];
    return size;
}

double target_sum(const struct target *target, const double *values)
{
    double sum = 0;
    for (size_t i = 0; i < target->members.count; i++)
        sum += values[target->members.items[i]];
    return sum;
}

static void add_index(struct indices *indices, size_t index)
{
    *ARENA_PUSH(indices->items, indices->count) = index;
}

static struct ground ground_of(const struct lab *lab, const struct build *reference, size_t index)
{
    const struct program_unit *const unit = &lab->program.units[index];
    const struct decision *const file = reference->candidate.files[index];
    return (struct ground){
        .family = lab->program.family,
        .level = unit->level,
        .cplusplus = unit->cplusplus,
        .profiled = unit->profiled || (file && file->of[FILE_KNOB_PROFILE]),
        .lto = unit->lto || (file && file->of[FILE_KNOB_LTO]),
        .for_size = lab->for_size,
        .options = &unit->options,
    };
}

static void add_functions(const struct lab *lab, const struct build *reference,
                          struct targets *targets)
{
    for (size_t i = 0; i < lab->program.function_count; i++) {
        if (lab->program.functions[i].fixed || reference->sizes[i] == 0)
            continue;
        struct target *const target = ARENA_PUSH(targets->items, targets->count);
        target->unit = lab->program.functions[i].places[0].unit;
        add_index(&target->slots, i);
        add_index(&target->members, i);
    }
}

static void add_units(const struct lab *lab, struct targets *targets)
{
    const struct program *const program = &lab->program;
    for (size_t unit = 0; unit < program->unit_count; unit++) {
        struct target target = {.unit = unit};
        for (size_t i = 0; i < program->function_count; i++) {
            if (program->functions[i].places[0].unit != unit)
                continue;
            if (!targets->whole)
                add_index(&target.members, i);
            if (targets->scope == SCOPE_FUNCTIONS && !program->functions[i].fixed)
                add_index(&target.slots, i);
        }
        if (targets->scope == SCOPE_INLINING && !program->units[unit].pinned &&
            target.members.count > 0)
            add_index(&target.slots, unit);
        if (target.slots.count > 0)
            *ARENA_PUSH(targets->items, targets->count) = target;
    }
}

static void add_whole_program(const struct lab *lab, struct targets *targets)
{
    struct target target = {0};
    for (size_t i = 0; i < lab->program.unit_count; i++) {
        if (lab->program.units[i].live && !lab->program.units[i].pinned) {
            add_index(&target.slots, i);
            target.unit = i;
        }
    }
    if (target.slots.count > 0)
        *ARENA_PUSH(targets->items, targets->count) = target;
}

static int by_share(const void *left, const void *right)
{
    const struct target *const a = left;
    const struct target *const b = right;
    if (a->site.share != b->site.share)
        return a->site.share < b->site.share ? 1 : -1;
    return (a->slots.items[0] > b->slots.items[0]) - (a->slots.items[0] < b->slots.items[0]);
}

static void keep_weightiest(const struct lab *lab, const struct build *reference,
                            struct targets *targets)
{
    for (struct target *it = targets->items; it < targets->items + targets->count; it++) {
        if (targets->whole)
            it->site.share = 1;
        else if (lab->for_size)
            it->site.share = (double)target_size(it, reference) / (double)reference->size;
        else
            it->site.share = target_sum(it, reference->samples) / (reference->sample_total + 1);
    }
    if (targets->count > 1)
        qsort(targets->items, targets->count, sizeof *targets->items, by_share);
    size_t kept = 0;
    while (kept < targets->count && kept < (lab->for_size ? MOST_SIZED : MOST_TIMED) &&
           targets->items[kept].site.share > (lab->for_size ? 0 : least_share))
        kept++;
    targets->count = kept;
}

static void start_site(const struct lab *lab, const struct build *reference,
                       const struct targets *targets, struct target *target)
{
    static const struct features unknown;
    const struct ground ground = ground_of(lab, reference, target->unit);
    struct site *const site = &target->site;
    if (targets->scope == SCOPE_INLINING)
        site->moves = moves_for_file(&ground);
    else
        site->moves = moves_for_function(
            &ground, lab->model,
            targets->whole ? &unknown : &lab->program.functions[target->slots.items[0]].features);
    /* No network has a say in inlining. */
    const bool evolves = lab->request->strategy == STRATEGY_NEAT;
    site->strategy =
        evolves && targets->scope == SCOPE_INLINING ? STRATEGY_BAYES : lab->request->strategy;
    site->chance = (struct hash){lab->request->seed, 2 * target->slots.items[0] + targets->scope};
    site_start(site, target_code(target, reference), target_size(target, reference));
}

struct targets targets_choose(const struct lab *lab, const struct build *reference,
                              enum scope scope)
{
    struct targets targets = {.scope = scope, .whole = !lab->workloads.method.by_function};
    /* With LTO, inlining moves code and time from one file to another. */
    for (size_t i = 0; scope == SCOPE_INLINING && i < lab->program.unit_count; i++)
        targets.whole |= lab->program.units[i].live && ground_of(lab, reference, i).lto;
    if (scope == SCOPE_INLINING && targets.whole)
        add_whole_program(lab, &targets);
    else if (scope == SCOPE_INLINING || targets.whole)
        add_units(lab, &targets);
    else
        add_functions(lab, reference, &targets);
    keep_weightiest(lab, reference, &targets);
    for (size_t i = 0; i < targets.count; i++)
        start_site(lab, reference, &targets, &targets.items[i]);
    return targets;
}

struct nursery *targets_nursery(const struct lab *lab, const struct targets *targets)
{
    if (targets->count == 0 || targets->items->site.strategy != STRATEGY_NEAT)
        return NULL;
    const struct settings *const settings = &lab->request->project->settings;
    const enum family family = lab->program.family;
    struct nursery *const nursery = arena_alloc(1, sizeof *nursery);
    *nursery = (struct nursery){
        .family = family,
        .wanted = {[POLICY_ORDER] = !settings_is(settings, SETTING_ORDER, "stock"),
                   [POLICY_SCHEDULE] = !settings_is(settings, SETTING_SCHEDULE, "stock") &&
                                       family == FAMILY_GCC && !lab->for_size},
        .seed = lab->request->seed,
        .sites = arena_alloc(targets->count, sizeof(struct site *)),
        .count = targets->count,
    };
    for (enum policy policy = 0; lab->model && policy < POLICY_COUNT; policy++)
        nursery->ancestors[policy] =
            &lab->model->repertoire.of[family][lab->for_size][policy].networks[ROLE_GENERAL];
    for (size_t i = 0; i < targets->count; i++)
        nursery->sites[i] = &targets->items[i].site;
    return nursery;
}
