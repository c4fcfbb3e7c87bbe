#include "train/evolve/fitness.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "predict/decision/decision.h"
#include "train/dataset.h"

/* Many programs teach more than much of one. */
enum { SAMPLE_BYTES = 24000, PAIRS = 2 };

static void keep_record(const struct record *record, const char *bytes, size_t length,
                        void *context)
{
    (void)bytes, (void)length;
    struct dataset *const log = context;
    *ARENA_PUSH(log->records, log->count) = *record;
}

static bool write_log(const struct field *field, const struct record *record)
{
    struct text text = {0};
    record_write(record, &text);
    return file_append(field->log, text.data, text.length);
}

static struct terrain *terrain_for(const struct field *field, const struct plot *plot,
                                   const struct function_record *function)
{
    for (struct terrain *it = field->terrains + plot->first; it < field->terrains + plot->end; it++)
        if (string_equal(it->plain->name, function->name) &&
            string_equal(it->plain->unit, function->unit))
            return it;
    return NULL;
}

static void learn(const struct field *field, const struct plot *plot, const struct record *trial)
{
    for (const struct function_record *it = trial->functions; it < trial->functions + trial->count;
         it++) {
        struct terrain *const terrain = terrain_for(field, plot, it);
        if (terrain && it->hash && it->code)
            terrain_learn(terrain, it, string_equal(trial->outcome, "ok"));
    }
}

/* The sources that fit into the sample. A program with one large source gets that one whole. */
static struct strings sample_units(const struct build *plain, const struct record *profile)
{
    struct strings units = {0};
    uint64_t bytes = 0;
    for (size_t i = 0; i < profile->count; i++) {
        const char *const unit = profile->functions[i * 7919 % profile->count].unit;
        for (const struct record *it = plain->units; it < plain->units + plain->unit_count; it++) {
            if (string_equal(it->unit, unit) && !strings_contain(&units, unit) &&
                (bytes + it->size <= SAMPLE_BYTES || (bytes == 0 && i + 1 == profile->count))) {
                bytes += it->size;
                strings_add(&units, unit);
            }
        }
    }
    return units;
}

static void add_terrains(struct field *field, struct plot *plot)
{
    const struct rig *const rig = &plot->rig;
    const bool for_size = field->evolution->for_size;
    const struct strings units = sample_units(&rig->plain, &rig->profile);
    plot->first = field->count;
    for (const struct function_record *it = rig->profile.functions;
         it < rig->profile.functions + rig->profile.count; it++)
        if (!it->shared && !it->held &&
            (for_size ? strings_contain(&units, it->unit) : rig_is_hot(rig, it)))
            *ARENA_PUSH(field->terrains, field->count) = (struct terrain){
                .plain = it,
                .role = role_of(&it->features),
                .weight = for_size ? (double)it->size
                                   : (double)it->samples / (double)rig->profile.samples,
                .for_size = for_size,
            };
    plot->end = field->count;
    for (size_t i = plot->first; i < plot->end; i++)
        terrain_start(&field->terrains[i]);
}

static bool open_plot(struct field *field, const struct dataset *log, struct plot *plot)
{
    struct rig *const rig = &plot->rig;
    if (!rig_open(rig))
        return false;
    bool profiled = field->evolution->for_size;
    for (const struct record *it = log->records; it < log->records + log->count; it++) {
        if (string_equal(it->id, rig->profile.id)) {
            rig->profile = *it;
            profiled = true;
        }
    }
    if (!profiled && (!rig_profile(rig, PAIRS) || !write_log(field, &rig->profile)))
        return false;
    add_terrains(field, plot);
    for (const struct record *it = log->records; it < log->records + log->count; it++)
        if (string_equal(it->profile, rig->profile.id))
            learn(field, plot, it);
    return true;
}

/* A function with clones has no one order, and one that the plugin refuses has none at all. */
static bool weigh(const struct field *field)
{
    const struct evolution *const evolution = field->evolution;
    struct entrant *const entrants = arena_alloc(field->count, sizeof *entrants);
    struct decision stock;
    decision_parse(evolution->policy == POLICY_ORDER ? "--order-network=bias>stock:1"
                                                     : "--schedule-network=bias>priority:0",
                   &stock);
    const struct entrant first = entrant_of(&stock);
    size_t bodies = 0;
    for (size_t i = 0; i < field->count; i++)
        if (!terrain_follow(&field->terrains[i], &first).known)
            entrants[i] = first;
    if (!field_survey(field, entrants, &bodies))
        return false;
    double total = 0;
    for (struct terrain *it = field->terrains; it < field->terrains + field->count; it++) {
        if (evolution->policy == POLICY_ORDER ? it->spot_count == 0
                                              : terrain_follow(it, &first).saved != 0)
            it->weight = 0;
        total += it->weight;
    }
    for (size_t i = 0; total > 0 && i < field->count; i++)
        field->terrains[i].weight /= total;
    return total > 0 || error_set("these programs have no function that a network could steer");
}

bool field_open(const struct evolution *evolution, const char *log, struct field *field)
{
    *field = (struct field){evolution, log,
                            .plots = arena_alloc(evolution->programs.count, sizeof(struct plot))};
    struct text contents = {0};
    struct dataset logged = {0};
    if (file_read(log, &contents))
        record_scan(&contents, log, keep_record, &logged, &logged.problems);
    for (size_t i = 0; i < evolution->programs.count; i++) {
        const char *const program = evolution->programs.items[i];
        field->plots[i].rig.workspace =
            (struct workspace){program, evolution->work, .compiler = evolution->compiler,
                               .level = evolution_level(evolution), .traces = true};
        if (!open_plot(field, &logged, &field->plots[i]))
            return error_set("%s: %s", program, error_last());
    }
    return weigh(field);
}

static bool survey_plot(const struct field *field, const struct plot *plot,
                        const struct entrant *entrants, size_t *bodies, struct record *trial)
{
    struct plan plan = {0};
    *trial = (struct record){
        .kind = RECORD_TRIAL, .id = "survey", .profile = plot->rig.profile.id, .outcome = "ok"};
    for (size_t i = plot->first; i < plot->end; i++)
        if (!decision_is_empty(&entrants[i].decision))
            trial_add(trial, &plan, field->terrains[i].plain, &entrants[i].decision)->hash =
                string_format("%jx", (uintmax_t)entrants[i].key);
    struct build build;
    if (trial->count == 0)
        return true;
    if (!rig_build(&plot->rig, &plan, trial, &build))
        return false;
    const size_t before = *bodies;
    for (size_t i = 0; i < trial->count; i++)
        *bodies +=
            terrain_is_new(terrain_for(field, plot, &trial->functions[i]), &trial->functions[i]);
    if (!field->evolution->for_size && *bodies > before &&
        !rig_time(&plot->rig, &build, PAIRS, trial))
        return false;
    for (size_t i = 0; i < trial->count; i++)
        trial->functions[i].features = (struct features){0};
    return write_log(field, trial);
}

bool field_survey(const struct field *field, const struct entrant *entrants, size_t *bodies)
{
    for (const struct plot *it = field->plots; it < field->plots + field->evolution->programs.count;
         it++) {
        const uint64_t mark = arena_mark();
        struct record trial;
        if (!survey_plot(field, it, entrants, bodies, &trial))
            return error_set("%s: %s", it->rig.workspace.program, error_last());
        learn(field, it, &trial);
        arena_release(mark);
    }
    return true;
}
