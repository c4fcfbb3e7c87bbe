#include "learn/corpus/collect.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/host.h"
#include "base/signals.h"
#include "learn/corpus/workspace.h"
#include "learn/measure/pair.h"
#include "learn/search/menu.h"
#include "learn/search/random.h"

#include <stdlib.h>
#include <string.h>

/* A function with less of the samples than this cannot be timed in a few runs. */
static const double hot_share = 0.008;
static const double workload_limit_seconds = 120;

/* With every function at the start of a cache line, one that grows does not disturb the others. */
static const char options[] = "-O2 -falign-functions=64";

struct session {
    const struct collection *collection;
    struct workspace workspace;
    struct build plain;
    struct record all; /* every function of every unit, with code or not */
    struct record profile;
    struct strings for_functions, for_files; /* the menus */
    struct hash output;                      /* what the workload must print */
};

/* For each of the build's symbols, the record's function that it belongs to, or NULL. */
static struct function_record **owners_of(const struct build *build, const struct record *record)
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
static void describe_code(const struct build *build, struct record *record)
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
                          const struct record *record, bool base)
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

/* Runs `build` against the plain one, and fills in the record's times, samples and outcome. */
static bool measure(const struct session *session, const struct build *build, uint64_t pairs,
                    struct record *record)
{
    record->outcome = "ok";
    for (uint64_t pair = 0; pair < pairs; pair++) {
        struct side sides[2] = {{.child = workspace_workload(&session->workspace, &session->plain)},
                                {.child = workspace_workload(&session->workspace, build)}};
        sides[0].child.time_limit = sides[1].child.time_limit = workload_limit_seconds;
        if (!pair_run(sides, (pair + record->round) % 2, SAMPLING_PERF_FINE))
            return false;
        if (!child_succeeded(&sides[0].child))
            return error_set("the workload fails with the plain build: %s", error_last());
        if (!hash_equal(output_of(&sides[0].child), session->output))
            return error_set("the workload's output varies from run to run");
        if (!child_succeeded(&sides[1].child) ||
            !hash_equal(output_of(&sides[1].child), session->output)) {
            record->outcome = sides[1].child.status == 0 ? "wrong_output" : "failed";
            break;
        }
        record->base_cpu_us += (uint64_t)(sides[0].child.cpu_seconds * 1e6);
        record->cpu_us += (uint64_t)(sides[1].child.cpu_seconds * 1e6);
        record->samples += sides[1].samples.count;
        count_samples(&session->plain, &sides[0].samples, record, true);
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
static void describe_program(struct session *session)
{
    struct record all = {0};
    for (size_t i = 0; i < session->plain.unit_count; i++) {
        const struct record *const unit = &session->plain.units[i];
        for (size_t j = 0; j < unit->count; j++)
            *ARENA_PUSH(all.functions, all.count) = (struct function_record){
                .unit = unit->unit,
                .name = unit->functions[j].name,
                .shared = unit->functions[j].shared,
                .features = unit->functions[j].features,
            };
    }
    if (all.count > 0)
        qsort(all.functions, all.count, sizeof *all.functions, compare_functions);
    describe_code(&session->plain, &all);

    session->all = all;

    struct record *const profile = &session->profile;
    *profile = (struct record){
        .kind = RECORD_PROFILE,
        .program = session->workspace.program,
        .compiler = session->plain.units[0].compiler,
        .shares = session->workspace.shares,
        .options = options,
        .cpu = host_cpu(),
        .mode = "plain",
        .objective = "speed",
        .size = all.size,
    };
    struct hash id = {0};
    hash_add_string(&id, string_format("%s %s %s %s", profile->program, profile->compiler, options,
                                       profile->cpu));
    for (size_t i = 0; i < all.count; i++) {
        if (all.functions[i].size > 0) {
            *ARENA_PUSH(profile->functions, profile->count) = all.functions[i];
            hash_add_string(&id, all.functions[i].code);
        }
    }
    profile->id = hash_to_string(id);
}

static bool find_profile(struct session *session)
{
    struct child first = workspace_workload(&session->workspace, &session->plain);
    first.time_limit = workload_limit_seconds;
    if (!child_run(&first))
        return error_set("the workload fails with the plain build: %s", error_last());
    session->output = output_of(&first);

    describe_program(session);
    const struct record *const known =
        dataset_find(session->collection->earlier, RECORD_PROFILE, session->profile.id);
    if (known) {
        session->profile = *known;
        return true;
    }
    if (!measure(session, &session->plain, session->collection->pairs, &session->profile))
        return false;
    if (!string_equal(session->profile.outcome, "ok"))
        return error_set("the workload's output varies from run to run");
    return session->collection->keep(&session->profile, session->collection->context);
}

static bool is_hot(const struct session *session, const struct function_record *function)
{
    return (double)function->samples > hot_share * (double)session->profile.samples;
}

/* Every function gets the whole menu, each in an order of its own, and then random draws. Where
 * there is no loop few choices do anything, so the draws are wider. */
static struct decision choose_decision(const struct session *session,
                                       const struct function_record *function, uint64_t round)
{
    const struct strings *const menu = &session->for_functions;
    struct hash seed = {round > menu->count ? round : 0, 0};
    hash_add_string(&seed, function->unit);
    hash_add_string(&seed, function->name);
    if (round > menu->count)
        return decision_draw(seed, session->collection->family,
                             round % 4 == 0 || function->features.of[ELF_BACKWARD_BRANCHES] == 0);
    struct decision decision;
    decision_parse(menu->items[(seed.low % menu->count + round) % menu->count], &decision);
    return decision;
}

static void add_to_trial(struct record *trial, const struct function_record *function)
{
    struct function_record *const added = ARENA_PUSH(trial->functions, trial->count);
    added->unit = function->unit;
    added->name = function->name;
    added->features = function->features;
}

/* Gives the trial a record for each hot function, and the plan a decision. */
static void draw_round(const struct session *session, struct record *trial, struct plan *plan)
{
    for (size_t i = 0; i < session->profile.count; i++) {
        const struct function_record *const function = &session->profile.functions[i];
        if (!is_hot(session, function))
            continue;
        *ARENA_PUSH(plan->entries, plan->count) =
            (struct plan_entry){.unit = function->unit,
                                .function = function->name,
                                .decision = choose_decision(session, function, trial->round)};
        add_to_trial(trial, function);
    }
}

/* Gives each file with a hot function the inlining settings, and the trial all of its functions. */
static void draw_files(const struct session *session, const char *settings, struct record *trial,
                       struct plan *plan)
{
    const struct record *const profile = &session->profile;
    struct strings units = {0};
    for (size_t i = 0; i < profile->count; i++) {
        const char *const unit = profile->functions[i].unit;
        if (!is_hot(session, &profile->functions[i]) || strings_contain(&units, unit))
            continue;
        strings_add(&units, unit);
        struct plan_entry *const entry = ARENA_PUSH(plan->entries, plan->count);
        *entry = (struct plan_entry){.unit = unit, .function = PLAN_WHOLE_FILE};
        decision_read(&file_knob_table, settings, &entry->decision);
    }
    /* One that the plain build inlines everywhere may now have code of its own. */
    for (const struct function_record *it = session->all.functions;
         it < session->all.functions + session->all.count; it++)
        if (strings_contain(&units, it->unit))
            add_to_trial(trial, it);
}

/* Inlining moves time and bytes between a file's functions, so only their sums mean anything. */
static void add_up_files(const char *settings, struct record *trial)
{
    struct function_record *files = NULL;
    size_t count = 0;
    for (const struct function_record *it = trial->functions; it < trial->functions + trial->count;
         it++) {
        if (count == 0 || !string_equal(files[count - 1].unit, it->unit))
            *ARENA_PUSH(files, count) = (struct function_record){
                .unit = it->unit, .name = RECORD_WHOLE_FILE, .flags = settings};
        files[count - 1].size += it->size;
        files[count - 1].samples += it->samples;
        files[count - 1].base_samples += it->base_samples;
    }
    trial->functions = files;
    trial->count = count;
}

/* Any unit that has a copy of a shared function may supply the one that is linked. */
static bool outdate_hot_units(const struct session *session)
{
    for (size_t i = 0; i < session->profile.count; i++) {
        const struct function_record *const hot = &session->profile.functions[i];
        for (size_t j = 0; is_hot(session, hot) && j < session->plain.unit_count; j++) {
            const struct record *const unit = &session->plain.units[j];
            if ((string_equal(unit->unit, hot->unit) ||
                 (hot->shared && record_function(unit, hot->name))) &&
                !workspace_outdate(&session->workspace, unit->unit))
                return false;
        }
    }
    return true;
}

/* What counts is what the plugin applied, which can be less than the plan asked for. */
static bool take_applied_flags(const struct build *build, struct record *trial)
{
    for (size_t i = 0; i < trial->count; i++) {
        struct function_record *const hot = &trial->functions[i];
        const struct record *unit = NULL;
        for (size_t j = 0; j < build->unit_count; j++)
            if (string_equal(build->units[j].unit, hot->unit))
                unit = &build->units[j];
        if (!unit)
            return error_set("the build did not compile '%s' again", hot->unit);
        if (!string_equal(unit->method, "plugin"))
            return error_set("measuring needs the plugin; see 'mlcc doctor'");
        const struct function_record *const built = record_function(unit, hot->name);
        hot->flags = built ? built->flags : NULL;
    }
    return true;
}

static const char *trial_id(const struct session *session, uint64_t round)
{
    return string_format("%s-%ju", session->profile.id, (uintmax_t)round);
}

static bool run_round(const struct session *session, uint64_t round)
{
    const struct collection *const collection = session->collection;
    struct record trial = {
        .kind = RECORD_TRIAL,
        .id = trial_id(session, round),
        .program = session->profile.program,
        .profile = session->profile.id,
        .round = round,
        .base_size = session->profile.size,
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
    if (!outdate_hot_units(session) ||
        !workspace_build(&session->workspace, &plan, false, "trial", &build) ||
        !take_applied_flags(&build, &trial))
        return false;
    describe_code(&build, &trial);
    /* What inlining changes is small, and is measured only once. */
    if (!measure(session, &build, collection->pairs * (settings ? 2 : 1), &trial))
        return false;
    if (settings)
        add_up_files(settings, &trial);
    for (size_t i = 0; i < trial.count; i++)
        trial.functions[i].features = (struct features){0}; /* the profile has them */
    return collection->keep(&trial, collection->context);
}

bool collect_program(const struct collection *collection, const char *program)
{
    struct session session = {
        .collection = collection,
        .workspace = {program, collection->work, .compiler = collection->compiler,
                      .level = options},
        .for_functions = menu_for_functions(collection->family),
        .for_files = menu_for_files(collection->family),
    };
    /* The two builds' folders have names of one length, so that their stacks are laid out alike. */
    bool done =
        workspace_open(&session.workspace) &&
        workspace_build(&session.workspace, &(struct plan){0}, true, "plain", &session.plain) &&
        find_profile(&session);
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
