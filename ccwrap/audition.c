#include "ccwrap/audition.h"

#include "base/arena.h"
#include "ccwrap/private.h"
#include "ccwrap/roster.h"
#include "ccwrap/vet.h"
#include "predict/neighbours.h"
#include "predict/smallest.h"

/* With the probe and the last compile, this keeps a cold build under ten times the plain one. */
enum { ROUNDS = 7 };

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
    store_close(&call->cache);
    const uint64_t mark = arena_mark();
    struct text job = {0};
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
        bool any = false;
        for (size_t i = 0; i < count; i++) {
            struct decision next;
            flags[i] = open[i] && size_search_next(all[i].search, &next) ? decision_to_string(&next)
                                                                         : NULL;
            any |= flags[i] != NULL;
        }
        if (!any)
            break;
        const uint64_t *const sizes = try_out(call, unit, flags, true);
        for (size_t i = 0; i < count; i++)
            if (flags[i])
                take_result(&all[i], &functions[i], flags[i], sizes ? sizes[i] : UINT64_MAX);
    }
}

void audition_for_speed(struct call *call, struct unit *unit, const struct model *model,
                        const bool *open)
{
    const char **const flags = arena_alloc(unit->record.count, sizeof *flags);
    bool any = false;
    for (size_t i = 0; i < unit->record.count; i++) {
        flags[i] = open[i] ? unit->record.functions[i].flags : NULL;
        any |= flags[i] != NULL;
    }
    const uint64_t *const sizes = any ? try_out(call, unit, flags, false) : NULL;
    for (size_t i = 0; any && i < unit->record.count; i++) {
        struct function_record *const function = &unit->record.functions[i];
        const double saved = (double)function->gain * (double)function->share * 1e-12;
        if (!flags[i] || (sizes && model_pays_for(model, saved, (double)function->size,
                                                  (double)sizes[i] - (double)function->size)))
            continue;
        function->flags = NULL;
        function->origin = ORIGIN_NONE;
        function->gain = 0;
        function->note = "a trial compile showed that the likely gain is not worth the bytes";
    }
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
