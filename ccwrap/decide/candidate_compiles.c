#include "ccwrap/decide/candidate_compiles.h"

#include "base/arena.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/model_input.h"
#include "ccwrap/decide/size_defaults.h"
#include "ccwrap/job.h"
#include "ccwrap/scratch_compile.h"
#include "ccwrap/verify/verify_object.h"
#include "predict/model/size.h"

/* With the probe and the last compile, this keeps a cold build under ten times the plain one. */
enum { ROUNDS = 8 };
/* A few rounds are enough for speed. The trials only measure growth in size, in which the best
 * candidates differ more than in their predicted gain. */
enum { SPEED_ROUNDS = 3 };

/* Compiles the unit with `tried[i]`, which may be NULL, for function i. Returns the sizes as from
 * verify_function_sizes(), with UINT64_MAX also for a function that has no code; or NULL if the
 * compile fails. Sets `flash_size` to the object's, unless that is NULL. */
static const uint64_t *compile_candidates(struct call *call, const struct unit_setup *setup,
                                          const struct unit_analysis *analysis,
                                          const struct choices *const *tried, bool linked,
                                          uint64_t *flash_size)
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
            job_add_function(&job, analysis->functions[i].name, &permitted, linked);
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

struct size_trials {
    struct size_search *search;
    uint64_t smallest;
    unsigned tried;
};

static void take_result(struct size_trials *trials, struct function_record *function,
                        const struct choices *tried, uint64_t size)
{
    size_search_report(trials->search, (double)size / (double)function->size);
    trials->tried++;
    if (size < trials->smallest) {
        trials->smallest = size;
        function->choices = tried;
        function->origin = ORIGIN_MODEL;
    }
    function->note =
        function->choices
            ? string_format("the smallest of %u candidates; the plain build has %ju bytes",
                            trials->tried, (uintmax_t)function->size)
            : string_format("none of %u candidates is smaller", trials->tried);
}

static void take_results(struct size_trials *all, const struct unit_analysis *analysis,
                         const struct choices *const *tried, const uint64_t *sizes)
{
    for (size_t i = 0; i < analysis->code.count; i++)
        if (tried[i] && all[i].search)
            take_result(&all[i], &analysis->functions[i], tried[i], sizes ? sizes[i] : UINT64_MAX);
}

/* Starts each search with what `standard` would choose, and keeps that build to compare with. */
static void try_standard(struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis, const struct model *model,
                         const bool *undecided, struct size_trials *all)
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
        all[i] = (struct size_trials){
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
    take_results(
        all, analysis, tried,
        compile_candidates(call, setup, analysis, tried, true, &analysis->standard.flash_size));
}

void candidates_compile_for_size(struct call *call, const struct unit_setup *setup,
                                 struct unit_analysis *analysis, const struct model *model,
                                 const bool *undecided)
{
    const size_t count = analysis->code.count;
    struct size_trials *const all = arena_alloc(count, sizeof *all);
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
        take_results(all, analysis, tried,
                     compile_candidates(call, setup, analysis, tried, true, NULL));
    }
}

struct speed_trials {
    struct model_input model_input;
    struct candidate_scores scores;
    bool tried[MOST_CANDIDATES];
    size_t trying, best; /* indices of candidates; `scores.count` means none */
    double utility;      /* of the best candidate, at its measured size */
};

/* Returns the untried candidate with the highest utility, assuming that it grows by only a part of
 * what is predicted. Returns NULL if even so none would beat the best so far. */
static const struct choices *next_for_speed(struct speed_trials *trials)
{
    const double least_growth_share = 0.4;
    const struct candidate_scores *const scores = &trials->scores;
    double most = trials->utility;
    trials->trying = scores->count;
    for (size_t i = 0; i < scores->count; i++) {
        const double utility = scores_utility(scores, i, least_growth_share * scores->growths[i],
                                              trials->model_input.predictor->size_penalty);
        if (!trials->tried[i] && utility > most) {
            most = utility;
            trials->trying = i;
        }
    }
    if (trials->trying == scores->count)
        return NULL;
    trials->tried[trials->trying] = true;
    return &scores->decisions[trials->trying];
}

/* A candidate that leaves the size unchanged has almost surely had no effect, and is ignored. One
 * that adds more bytes than predicted has found more to optimise, so its penalty is only that for
 * the predicted growth. */
static void score_for_speed(struct speed_trials *trials, uint64_t plain, uint64_t size)
{
    const double growth = (double)size / (double)plain - 1;
    const double predicted = trials->scores.growths[trials->trying];
    const double utility =
        scores_utility(&trials->scores, trials->trying, growth < predicted ? growth : predicted,
                       trials->model_input.predictor->size_penalty);
    if (size != plain && size != UINT64_MAX && utility > trials->utility) {
        trials->utility = utility;
        trials->best = trials->trying;
    }
}

static void conclude_for_speed(const struct call *call, const struct speed_trials *trials,
                               struct function_record *function)
{
    struct prediction prediction =
        scores_prediction_for(&trials->model_input, &trials->scores, trials->best, &call->raised);
    for (size_t i = 0; trials->best == trials->scores.count && i < trials->best; i++)
        if (trials->tried[i])
            prediction.note =
                "in trial compiles its code stayed the same, or grew too much for the gain";
    function_take_prediction(function, &prediction);
}

void candidates_compile_for_speed(struct call *call, const struct unit_setup *setup,
                                  struct unit_analysis *analysis, const struct model *model,
                                  const bool *undecided)
{
    const size_t count = analysis->code.count;
    struct function_record *const functions = analysis->functions;
    struct speed_trials *const all = arena_alloc(count, sizeof *all);
    const struct choices **const tried = arena_alloc(count, sizeof(const struct choices *));
    for (size_t i = 0; i < count; i++) {
        if (!undecided[i])
            continue;
        all[i].model_input = model_input_for(call, model, BASE_O2, &functions[i]);
        all[i].scores = scores_of_function(&all[i].model_input, &call->raised);
        all[i].best = all[i].scores.count;
    }
    for (int round = 0; round < SPEED_ROUNDS; round++) {
        for (size_t i = 0; i < count; i++)
            tried[i] = next_for_speed(&all[i]);
        const uint64_t *const sizes =
            has_any(tried, count) ? compile_candidates(call, setup, analysis, tried, false, NULL)
                                  : NULL;
        for (size_t i = 0; sizes && i < count; i++)
            if (tried[i])
                score_for_speed(&all[i], functions[i].size, sizes[i]);
    }
    for (size_t i = 0; i < count; i++)
        if (undecided[i])
            conclude_for_speed(call, &all[i], &functions[i]);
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
        const uint64_t *const sizes = compile_candidates(call, setup, analysis, tried, true, NULL);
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
