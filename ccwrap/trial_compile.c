#include "ccwrap/trial_compile.h"

#include "base/arena.h"
#include "ccwrap/function_table.h"
#include "ccwrap/model_input.h"
#include "ccwrap/scratch_compile.h"
#include "ccwrap/verify_object.h"
#include "predict/model/size.h"

/* With the probe and the last compile, this keeps a cold build under ten times the plain one. */
enum { ROUNDS = 7 };
/* The candidates for speed differ less in what they gain than in what they turn out to cost. */
enum { SPEED_ROUNDS = 3 };

/* What the user's own options leave of a decision, or NULL. */
static const char *permitted(const struct call *call, const char *flags)
{
    struct decision decision;
    if (!flags || !decision_parse(flags, &decision))
        return NULL;
    decision_yield(&decision, &call->reserved);
    return decision_is_empty(&decision) ? NULL : decision_to_string(&decision);
}

/* Returns the sizes as from vet_sizes(), or NULL if the compile fails. */
static const uint64_t *try_out(struct call *call, const struct unit *unit, const char *const *flags,
                               bool linked)
{
    uint64_t *const kept = arena_alloc(unit->record.count, sizeof *kept);
    cache_close(&call->cache);
    const uint64_t mark = arena_mark();
    struct text job = {0};
    text_append(&job, unit->exclusions.data, unit->exclusions.length);
    for (size_t i = 0; i < unit->record.count; i++) {
        const char *const options = permitted(call, flags[i]);
        if (options)
            plugin_job_line(&job, unit->record.functions[i].name, options, linked);
    }
    struct object object;
    struct plugin_report report;
    const bool done = private_try(call, unit, &job, &object, &report);
    const uint64_t *const sizes = done ? vet_sizes(call, unit, &object) : NULL;
    for (size_t i = 0; done && i < unit->record.count; i++)
        kept[i] = sizes[i] > 0 ? sizes[i] : UINT64_MAX;
    arena_release(mark);
    return done ? kept : NULL;
}

static bool has_any(const char *const *flags, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (flags[i])
            return true;
    return false;
}

struct contestant {
    struct size_search *search;
    uint64_t smallest;
    unsigned tried;
};

static void take_result(struct contestant *contestant, struct function_record *function,
                        const char *flags, uint64_t size)
{
    size_search_tell(contestant->search, (double)size / (double)function->size);
    contestant->tried++;
    if (size < contestant->smallest) {
        contestant->smallest = size;
        function->flags = flags;
        function->origin = ORIGIN_MODEL;
    }
    function->note = function->flags
                         ? string_format("the smallest of %u candidates; plain has %ju bytes",
                                         contestant->tried, (uintmax_t)function->size)
                         : string_format("none of %u candidates is smaller", contestant->tried);
}

void audition_for_size(struct call *call, struct unit *unit, const struct model *model,
                       const bool *open)
{
    const size_t count = unit->record.count;
    struct function_record *const functions = unit->record.functions;
    const struct size_model *const sizing = &model->sizes[call->toolchain.family];
    struct contestant *const all = arena_alloc(count, sizeof *all);
    const char **const flags = arena_alloc(count, sizeof *flags);
    for (size_t i = 0; i < count; i++) {
        if (!open[i])
            continue;
        const struct features features = function_record_portable_features(&functions[i]);
        all[i] = (struct contestant){.search = size_search_start(sizing, &features),
                                     .smallest = functions[i].size};
        functions[i].note = "similar functions got no smaller";
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            struct decision next;
            flags[i] = open[i] && size_search_next(all[i].search, &next) ? decision_to_string(&next)
                                                                         : NULL;
        }
        if (!has_any(flags, count))
            break;
        const uint64_t *const sizes = try_out(call, unit, flags, true);
        for (size_t i = 0; i < count; i++)
            if (flags[i])
                take_result(&all[i], &functions[i], flags[i], sizes ? sizes[i] : UINT64_MAX);
    }
}

struct aspirant {
    struct sighting sighting;
    struct outlook outlook;
    bool tried[MOST_CANDIDATES];
    size_t trying, best; /* the outlook's count for none */
    double worth;        /* of the best, at its true size */
};

/* The most promising of the untried candidates, should it add only a part of the bytes foreseen. */
static const char *next_for_speed(struct aspirant *aspirant)
{
    const double hope = 0.4;
    const struct outlook *const outlook = &aspirant->outlook;
    double most = aspirant->worth;
    aspirant->trying = outlook->count;
    for (size_t i = 0; i < outlook->count; i++) {
        const double worth = outlook_worth(outlook, i, hope * outlook->growths[i],
                                           aspirant->sighting.predictor->price);
        if (!aspirant->tried[i] && worth > most) {
            most = worth;
            aspirant->trying = i;
        }
    }
    if (aspirant->trying == outlook->count)
        return NULL;
    aspirant->tried[aspirant->trying] = true;
    return decision_to_string(&outlook->decisions[aspirant->trying]);
}

/* A candidate that leaves the size as it was has almost surely found nothing to do. One that adds
 * more than was foreseen has found more to do, and is not held to account for that. */
static void judge_for_speed(struct aspirant *aspirant, uint64_t plain, uint64_t size)
{
    const double growth = (double)size / (double)plain - 1;
    const double foreseen = aspirant->outlook.growths[aspirant->trying];
    const double worth =
        outlook_worth(&aspirant->outlook, aspirant->trying, growth < foreseen ? growth : foreseen,
                      aspirant->sighting.predictor->price);
    if (size != plain && size != UINT64_MAX && worth > aspirant->worth) {
        aspirant->worth = worth;
        aspirant->best = aspirant->trying;
    }
}

static void conclude_for_speed(const struct call *call, const struct aspirant *aspirant,
                               struct function_record *function)
{
    struct prediction prediction =
        speed_conclude(&aspirant->sighting, &aspirant->outlook, aspirant->best, &call->raised);
    for (size_t i = 0; aspirant->best == aspirant->outlook.count && i < aspirant->best; i++)
        if (aspirant->tried[i])
            prediction.note = "trial compiles changed nothing, or too much for the likely gain";
    function_take_prediction(function, &prediction);
}

void audition_for_speed(struct call *call, struct unit *unit, const struct model *model,
                        const bool *open)
{
    const size_t count = unit->record.count;
    struct function_record *const functions = unit->record.functions;
    struct aspirant *const all = arena_alloc(count, sizeof *all);
    const char **const flags = arena_alloc(count, sizeof *flags);
    for (size_t i = 0; i < count; i++) {
        if (!open[i])
            continue;
        all[i].sighting = sight_function(call, model, &functions[i]);
        all[i].outlook = speed_outlook(&all[i].sighting, &call->raised);
        all[i].best = all[i].outlook.count;
    }
    for (int round = 0; round < SPEED_ROUNDS; round++) {
        for (size_t i = 0; i < count; i++)
            flags[i] = next_for_speed(&all[i]);
        const uint64_t *const sizes =
            has_any(flags, count) ? try_out(call, unit, flags, false) : NULL;
        for (size_t i = 0; sizes && i < count; i++)
            if (flags[i])
                judge_for_speed(&all[i], functions[i].size, sizes[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (open[i])
            conclude_for_speed(call, &all[i], &functions[i]);
}

bool audition_sweep(struct call *call, struct unit *unit, const char *candidates)
{
    const size_t count = unit->record.count;
    const struct strings list = strings_split(candidates, RECORD_CANDIDATE_SEPARATOR);
    struct text *const texts = arena_alloc(count, sizeof *texts);
    const char **const flags = arena_alloc(count, sizeof *flags);
    for (size_t candidate = 0; candidate < list.count; candidate++) {
        for (size_t i = 0; i < count; i++)
            flags[i] = unit->record.functions[i].size > 0 ? list.items[candidate] : NULL;
        const uint64_t *const sizes = try_out(call, unit, flags, true);
        if (!sizes)
            return false;
        for (size_t i = 0; i < count; i++)
            text_format(&texts[i], "%s%ju", candidate > 0 ? "," : "",
                        (uintmax_t)(sizes[i] == UINT64_MAX ? 0 : sizes[i]));
    }
    for (size_t i = 0; i < count; i++)
        if (unit->record.functions[i].size > 0 && !unit->record.functions[i].held)
            unit->record.functions[i].sizes = texts[i].data;
    return true;
}
