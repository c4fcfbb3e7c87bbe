#include "train/corpus/rig.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/host.h"
#include "measure/run/pair.h"

#include <stdlib.h>
#include <string.h>

/* A function with less of the samples than this cannot be timed in a few runs. */
static const double hot_share = 0.008;
static const double workload_limit_seconds = 120;

/* For each of the build's symbols, the record's function that it belongs to, or NULL. */
static struct function_record **owners_of(const struct build *build,
                                          const struct trial_record *record)
{
    struct function_record **const owners =
        arena_alloc(build->object.count, sizeof(struct function_record *));
    for (size_t i = 0; i < build->object.count; i++) {
        const struct object_symbol *const symbol = &build->object.symbols[i];
        for (size_t j = 0; j < record->count; j++) {
            struct function_record *const function = &record->functions[j];
            if (symbol_is_function(symbol, function->unit, function->name) &&
                (symbol->file || !function->features.of[SOURCE_IS_STATIC]) &&
                (!owners[i] || function->features.known[GROUP_ELF]))
                owners[i] = function;
        }
    }
    return owners;
}

/* Fills in the size and the code hash of each function, and the size of the whole. */
static void describe_code(const struct build *build, struct trial_record *record)
{
    struct function_record *const *const owners = owners_of(build, record);
    struct hash *const code = arena_alloc(record->count, sizeof *code);
    for (size_t i = 0; i < build->object.count; i++) {
        const struct object_symbol *const symbol = &build->object.symbols[i];
        record->size += symbol->size;
        if (owners[i]) {
            owners[i]->size += symbol->size;
            hash_add(&code[owners[i] - record->functions], symbol->code);
        }
    }
    for (size_t i = 0; i < record->count; i++)
        record->functions[i].code = string_slice(hash_to_string(code[i]), 12);
}

static void count_samples(const struct build *build, const struct samples *samples,
                          const struct trial_record *record, bool base)
{
    struct function_record *const *const owners = owners_of(build, record);
    for (size_t i = 0; i < samples->count; i++) {
        const struct object_symbol *const symbol =
            string_equal(samples->items[i].file, build->path)
                ? object_symbol_at(&build->object, samples->items[i].offset)
                : NULL;
        struct function_record *const owner =
            symbol ? owners[symbol - build->object.symbols] : NULL;
        if (owner)
            ++*(base ? &owner->base_samples : &owner->samples);
    }
}

static struct hash output_of(const struct child *child)
{
    return hash_bytes(child->output[0].data, child->output[0].length);
}

bool rig_time(const struct rig *rig, const struct build *build, uint64_t pairs,
              struct trial_record *record)
{
    record->outcome = "ok";
    for (uint64_t pair = 0; pair < pairs; pair++) {
        struct side sides[2] = {{.child = workspace_workload(&rig->workspace, &rig->plain)},
                                {.child = workspace_workload(&rig->workspace, build)}};
        sides[0].child.time_limit = sides[1].child.time_limit = workload_limit_seconds;
        if (!pair_run(sides, (pair + record->round) % 2, SAMPLING_PERF_FINE))
            return false;
        if (!child_succeeded(&sides[0].child))
            return error_set("the workload fails with the plain build: %s", error_last());
        if (!hash_equal(output_of(&sides[0].child), rig->output))
            return error_set("the workload's output varies from run to run");
        if (!child_succeeded(&sides[1].child) ||
            !hash_equal(output_of(&sides[1].child), rig->output)) {
            record->outcome = sides[1].child.status == 0 ? "wrong_output" : "failed";
            break;
        }
        record->base_cpu_us += (uint64_t)(sides[0].child.cpu_seconds * 1e6);
        record->cpu_us += (uint64_t)(sides[1].child.cpu_seconds * 1e6);
        record->samples += sides[1].samples.count;
        count_samples(&rig->plain, &sides[0].samples, record, true);
        count_samples(build, &sides[1].samples, record, false);
    }
    return true;
}

static int compare_functions(const void *left, const void *right)
{
    const struct function_record *const a = left;
    const struct function_record *const b = right;
    const int order = strcmp(a->unit, b->unit);
    return order ? order : strcmp(a->name, b->name);
}

/* Lists the functions that have code in the plain executable, and names the profile after that
 * code. */
static void describe_program(struct rig *rig)
{
    struct trial_record all = {0};
    for (size_t i = 0; i < rig->plain.unit_count; i++) {
        const struct build_record *const unit = &rig->plain.units[i];
        for (size_t j = 0; j < unit->count; j++)
            *ARENA_PUSH(all.functions, all.count) = (struct function_record){
                .unit = unit->unit,
                .name = unit->functions[j].name,
                .shared = unit->functions[j].shared,
                .ineligible = unit->functions[j].ineligible,
                .features = unit->functions[j].features,
            };
    }
    if (all.count > 0)
        qsort(all.functions, all.count, sizeof *all.functions, compare_functions);
    describe_code(&rig->plain, &all);

    rig->all = all;

    struct baseline_record *const profile = &rig->profile;
    *profile = (struct baseline_record){
        .program = rig->workspace.program,
        .compiler = rig->plain.units[0].compiler,
        .shares = rig->workspace.shares,
        .options = rig->workspace.level,
        .cpu = host_cpu(),
        .mode = "plain",
        .objective = "speed",
        .size = all.size,
    };
    struct hash id = {0};
    hash_add_string(&id, string_format("%s %s %s %s", profile->program, profile->compiler,
                                       profile->options, profile->cpu));
    for (size_t i = 0; i < all.count; i++) {
        if (all.functions[i].size > 0) {
            *ARENA_PUSH(profile->functions, profile->count) = all.functions[i];
            hash_add_string(&id, all.functions[i].code);
        }
    }
    profile->id = hash_to_string(id);
}

/* The two builds' folders have names of one length, so that their stacks are laid out alike. */
bool rig_open(struct rig *rig)
{
    if (!workspace_open(&rig->workspace) ||
        !workspace_build(&rig->workspace, &(struct plan){0}, true, "plain", &rig->plain))
        return false;
    struct child first = workspace_workload(&rig->workspace, &rig->plain);
    first.time_limit = workload_limit_seconds;
    if (!child_run(&first))
        return error_set("the workload fails with the plain build: %s", error_last());
    rig->output = output_of(&first);
    describe_program(rig);
    return true;
}

bool rig_profile(struct rig *rig, uint64_t pairs)
{
    struct trial_record timed = {.functions = rig->profile.functions, .count = rig->profile.count};
    if (!rig_time(rig, &rig->plain, pairs, &timed))
        return false;
    rig->profile.outcome = timed.outcome;
    rig->profile.cpu_us = timed.cpu_us;
    rig->profile.base_cpu_us = timed.base_cpu_us;
    rig->profile.samples = timed.samples;
    return string_equal(timed.outcome, "ok") ||
           error_set("the workload's output varies from run to run");
}

bool rig_is_hot(const struct rig *rig, const struct function_record *function)
{
    return (double)function->samples > hot_share * (double)rig->profile.samples;
}

struct function_record *trial_add(struct trial_record *trial, struct plan *plan,
                                  const struct function_record *function,
                                  const struct choices *choices)
{
    if (choices)
        *ARENA_PUSH(plan->entries, plan->count) = (struct decision){
            .unit = function->unit, .function = function->name, .choices = *choices};
    struct function_record *const added = ARENA_PUSH(trial->functions, trial->count);
    *added = (struct function_record){.unit = function->unit,
                                      .name = function->name,
                                      .shared = function->shared,
                                      .features = function->features};
    return added;
}

/* Any unit that has a copy of a shared function may supply the one that is linked. */
static bool outdate_units(const struct rig *rig, const struct trial_record *trial)
{
    for (const struct build_record *unit = rig->plain.units;
         unit < rig->plain.units + rig->plain.unit_count; unit++) {
        bool concerned = false;
        for (const struct function_record *it = trial->functions;
             !concerned && it < trial->functions + trial->count; it++)
            concerned =
                string_equal(unit->unit, it->unit) ||
                (it->shared && function_record_find(unit->functions, unit->count, it->name));
        if (concerned && !workspace_outdate(&rig->workspace, unit->unit))
            return false;
    }
    return true;
}

/* What counts is what the plugin applied, which can be less than the plan asked for. */
static bool take_applied_flags(const struct build *build, struct trial_record *trial)
{
    for (size_t i = 0; i < trial->count; i++) {
        struct function_record *const hot = &trial->functions[i];
        const struct build_record *unit = NULL;
        for (size_t j = 0; j < build->unit_count; j++)
            if (string_equal(build->units[j].unit, hot->unit))
                unit = &build->units[j];
        if (!unit)
            return error_set("the build did not compile '%s' again", hot->unit);
        if (!string_equal(unit->method, "plugin"))
            return error_set("measuring needs the plugin; see 'mlcc doctor'");
        const struct function_record *const built =
            function_record_find(unit->functions, unit->count, hot->name);
        hot->choices = built ? built->choices : NULL;
        hot->trace = built ? built->trace : NULL;
    }
    return true;
}

bool rig_build(const struct rig *rig, struct plan *plan, struct trial_record *trial,
               struct build *build)
{
    if (!outdate_units(rig, trial) ||
        !workspace_build(&rig->workspace, plan, false, "trial", build) ||
        !take_applied_flags(build, trial))
        return false;
    describe_code(build, trial);
    return true;
}
