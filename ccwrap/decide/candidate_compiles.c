#include "ccwrap/decide/candidate_compiles.h"

#include "base/arena.h"
#include "ccwrap/decide/predict_function.h"
#include "ccwrap/job.h"
#include "ccwrap/scratch_compile.h"
#include "ccwrap/verify/verify_object.h"
#include "predict/model/size.h"

/* With the probe and the last compile, this keeps a cold build under ten times the plain one. */
enum { ROUNDS = 8 };

/* Compiles the unit with `tried[i]`, which may be NULL, for function i. Returns the sizes as from
 * verify_function_sizes(), with UINT64_MAX also for a function that has no code; or NULL if the
 * compile fails. Sets `flash_size` to the object's, unless that is NULL. */
static const uint64_t *compile_candidates(struct call *call, const struct unit_setup *setup,
                                          const struct unit_analysis *analysis,
                                          const struct choices *const *tried, uint64_t *flash_size)
{
    uint64_t *const kept = arena_alloc(analysis->code.count, sizeof *kept);
    cache_close(&call->cache);
    const uint64_t mark = arena_mark();
    struct unit_job job = {0};
    job_add_user_limits(setup, analysis, &job.lines);
    for (size_t i = 0; i < analysis->code.count; i++) {
        struct choices permitted = tried[i] ? *tried[i] : (struct choices){0};
        choices_drop_user_options(&permitted, &call->reserved);
        if (!choices_is_empty(&permitted))
            job_add_function(&job, analysis->functions[i].name, &permitted, true);
    }
    struct object object;

    const bool done = scratch_compile_job(call, setup, &job, &object);
    const uint64_t *const sizes = done ? verify_function_sizes(call, analysis, &object) : NULL;
    for (size_t i = 0; done && i < analysis->code.count; i++)
        kept[i] = sizes[i] > 0 ? sizes[i] : UINT64_MAX;
    if (done && flash_size)
        *flash_size = object.flash_size;
    arena_release(mark);
    return done ? kept : NULL;
}

static bool has_any(const struct choices *const *tried, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (tried[i])
            return true;
    return false;
}

struct size_progress {
    struct size_search *search;
    uint64_t smallest;
    unsigned tried;
};

static void take_result(struct size_progress *progress, struct function_record *function,
                        const struct choices *tried, uint64_t size)
{
    size_search_report(progress->search, (double)size / (double)function->size);
    progress->tried++;
    if (size < progress->smallest) {
        progress->smallest = size;
        function->choices = tried;
        function->origin = ORIGIN_MODEL;
    }
    function->note =
        function->choices
            ? string_format("the smallest of %u candidates; the plain build has %ju bytes",
                            progress->tried, (uintmax_t)function->size)
            : string_format("none of %u candidates is smaller", progress->tried);
}

static void take_results(struct size_progress *all, const struct unit_analysis *analysis,
                         const struct choices *const *tried, const uint64_t *sizes)
{
    for (size_t i = 0; i < analysis->code.count; i++)
        if (tried[i] && all[i].search)
            take_result(&all[i], &analysis->functions[i], tried[i], sizes ? sizes[i] : UINT64_MAX);
}

/* Starts each search with what `standard` would choose, and keeps that build to compare with. */
static void try_standard(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis, const struct model *model,
                         const bool *undecided, struct size_progress *all)
{
    const size_t count = analysis->code.count;
    const struct choices **const tried = arena_alloc(count, sizeof(const struct choices *));
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        struct function_record *const function = &analysis->functions[i];
        tried[i] = function->choices;
        if (!undecided[i])
            continue;
        const struct features features = function_record_portable_features(function);
        all[i] = (struct size_progress){
            .search = size_search_start(model_for_size(model, call->toolchain.name), &features),
            .smallest = function->size};
        struct choices first = size_search_first(all[i].search);
        size_defaults_add(call, &first);
        tried[i] = choices_copy(&first);
        any |= tried[i] != NULL;
        function->note = "similar functions got no smaller";
    }
    if (!any)
        return;
    analysis->standard.choices = tried;
    take_results(all, analysis, tried,
                 compile_candidates(call, setup, analysis, tried, &analysis->standard.flash_size));
}

void candidates_compile_for_size(struct call *call, const struct unit_setup *setup,
                                 struct unit_analysis *analysis, const struct model *model,
                                 const bool *undecided)
{
    const size_t count = analysis->code.count;
    struct size_progress *const all = arena_alloc(count, sizeof *all);
    const struct choices **const tried = arena_alloc(count, sizeof(const struct choices *));
    try_standard(call, setup, analysis, model, undecided, all);
    for (int round = 1; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            struct choices next = {0};
            const bool has_next = undecided[i] && size_search_next(all[i].search, &next);
            size_defaults_add(call, &next);
            tried[i] = has_next ? choices_copy(&next) : NULL;
        }
        if (!has_any(tried, count))
            break;
        take_results(all, analysis, tried, compile_candidates(call, setup, analysis, tried, NULL));
    }
}

bool candidates_compile_sweep(struct call *call, const struct unit_setup *setup,
                              struct unit_analysis *analysis, const char *candidates)
{
    const size_t count = analysis->code.count;
    const struct strings list = strings_split(candidates, RECORD_LIST_SEPARATOR);
    struct text *const texts = arena_alloc(count, sizeof *texts);
    const struct choices **const tried = arena_alloc(count, sizeof(const struct choices *));
    for (size_t candidate = 0; candidate < list.count; candidate++) {
        struct choices choices;
        if (!choices_parse(SCOPE_FUNCTION, list.items[candidate], &choices))
            return false;
        for (size_t i = 0; i < count; i++)
            tried[i] = analysis->functions[i].size > 0 ? &choices : NULL;
        const uint64_t *const sizes = compile_candidates(call, setup, analysis, tried, NULL);
        if (!sizes)
            return false;
        for (size_t i = 0; i < count; i++)
            text_format(&texts[i], "%s%ju", candidate > 0 ? "," : "",
                        (uintmax_t)(sizes[i] == UINT64_MAX ? 0 : sizes[i]));
    }
    for (size_t i = 0; i < count; i++)
        if (analysis->functions[i].size > 0 && !analysis->functions[i].ineligible)
            analysis->functions[i].sizes = texts[i].data;
    return true;
}
