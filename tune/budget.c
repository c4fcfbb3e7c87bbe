#include "tune/budget.h"

#include "tune/validation.h"

#include <math.h>

/* A budget that lacks only so many seconds is raised, which serves the user better than a refusal.
 */
static const double most_stretch = 20;

/* Later builds compile only the units that the workloads run. */
static double candidate_cost(const struct engine *engine)
{
    size_t live = 0;
    for (size_t i = 0; i < engine->program.unit_count; i++)
        live += engine->program.units[i].live;
    return engine->whole_cost * (live > 0 ? (double)live / (double)engine->program.unit_count : 1);
}

/* The plain build, an instrumented one and one with the profile. LTO about doubles the last. */
static double brief_builds_cost(const struct engine *engine, bool with_lto)
{
    return engine->whole_cost + (with_lto ? 3 : 2) * candidate_cost(engine);
}

const char *budget_obstacle(const struct tuner *tuner)
{
    const struct engine *const engine = tuner->engine;
    const double budget = tuner->request->budget;
    if (budget == 0 || brief_builds_cost(engine, false) <= budget + most_stretch)
        return NULL;
    return string_format(
        "the budget is too small: a build takes %.0f s. Leave --budget out, so that "
        "it is fitted to that, or give at least --budget %.0fs. 'mlcc profile' "
        "needs only two builds, and measures nothing",
        engine->whole_cost, ceil(5 * engine->whole_cost));
}

bool budget_allows_lto(const struct tuner *tuner)
{
    return brief_builds_cost(tuner->engine, true) <= tuner->request->budget + most_stretch;
}

static const char *format_duration(double seconds)
{
    return seconds < 120 ? string_format("%.0f s", ceil(seconds))
                         : string_format("%.0f min", ceil(seconds / 60));
}

static void raise_budget(struct tuner *tuner, double seconds, const char *sentence)
{
    tuner->budget = fmax(tuner->budget, seconds);
    strings_add(&tuner->result->warnings, sentence);
}

void budget_settle(struct tuner *tuner)
{
    /* Enough for the stages of one candidate, and for a short search with its tests. */
    enum { FITTED_BUILDS = 14, FITTED_PAIRS = 40 };
    const struct engine *const engine = tuner->engine;
    const double spent = tuner_time_spent(tuner);
    const char *const costs = string_format("a build takes %.1f s and the workloads %.1f s",
                                            engine->whole_cost, engine->pair_cost / 2);
    if (tuner->request->budget == 0) {
        const double fitted =
            spent + FITTED_BUILDS * candidate_cost(engine) + FITTED_PAIRS * engine->pair_cost;
        tuner->budget = 60 * ceil(fmax(USUAL_BUDGET, fitted) / 60);
        tuner->request->announce(string_format("the budget is %s, as %s; --budget sets another",
                                               format_duration(tuner->budget), costs));
        return;
    }
    /* A few candidates, one A/B test, the validation and the last build. */
    const double for_search =
        spent + 3.5 * engine->whole_cost + 8 * engine->pair_cost + validation_cost(tuner);
    if (for_search <= tuner->budget)
        return;
    if (for_search <= tuner->budget + most_stretch) {
        raise_budget(
            tuner, for_search,
            string_format("the budget was too small to try anything, and was raised to %s: %s",
                          format_duration(for_search), costs));
        return;
    }
    tuner->brief = tuner->short_of_time = true;
    const double builds = tuner->request->lto && budget_allows_lto(tuner) ? 5 : 3;
    const double needed =
        spent + builds * candidate_cost(engine) + engine->pair_cost + validation_cost(tuner);
    raise_budget(tuner, needed,
                 string_format("the budget is too small for a search, as %s. One candidate is "
                               "measured, which takes about %s in all",
                               costs, format_duration(needed)));
}
