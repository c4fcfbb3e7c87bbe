#include "tune/no_win.h"

#include <math.h>

const double least_own_share = 0.3;

/* A gain that users would want to know of. */
static const double notable_gain = 0.03;

/* With no candidate to validate, this goes by what an A/B test of a dozen pairs can tell. */
static bool is_too_noisy(const struct tuner *tuner)
{
    const struct tune_result *const result = tuner->result;
    if (result->validation_pairs > 0)
        return log(result->interval.high) > notable_gain;
    return 2 * sqrt(tuner->engine->noise / 12) > notable_gain;
}

static const char *advice_on_noise(const struct tuner *tuner)
{
    const struct timing_method *const method = &tuner->engine->workloads.method;
    const char *const general = string_format(
        "Tune on a quieter machine, or for longer: --budget %.0fs.", ceil(4 * tuner->budget));
    return method->wall_clock && method->namespaces && !tuner->request->measure.clock
               ? string_format("%s If %s, --clock cpu has far less noise.", general,
                               method->scored ? "the metric goes by CPU time"
                                              : "CPU time is what matters")
               : general;
}

static const char *advice_on_no_gain(const struct tuner *tuner)
{
    struct strings options = {0};
    if (!tuner->request->lto)
        strings_add(&options, "with --lto");
    if (!tuner->request->pgo || tuner->request->stages.count > 0)
        strings_add(&options, tuner->request->pgo ? "without --stages" : "without --no-pgo");
    return options.count > 0 ? string_format("Keep the plain build, or tune again %s.",
                                             strings_join(&options, " and "))
                             : "Keep the plain build. 'mlcc run' shows where its time goes.";
}

void no_win_explain(const struct tuner *tuner)
{
    struct tune_result *const result = tuner->result;
    const bool timed = !tuner->engine->for_size;
    if (result->cause == CAUSE_REFUSED) {
        result->advice = "Give a workload like the one that lost as a --run, or relax the limit "
                         "that was passed, and tune again.";
    } else if (timed && result->own_share < least_own_share) {
        result->cause = CAUSE_OUTSIDE;
        result->advice = string_format(
            "Only %.0f%% of the time is in the program's own code; the rest is in the kernel, in "
            "other libraries or programs, or in waiting. Give a workload that computes more, or "
            "build those libraries with the project.",
            100 * result->own_share);
    } else if (timed && is_too_noisy(tuner)) {
        result->cause = CAUSE_NOISE;
        result->advice = advice_on_noise(tuner);
    } else if (tuner->short_of_time) {
        result->cause = CAUSE_BUDGET;
        result->advice = string_format("Tune for longer: --budget %.0fs.", ceil(4 * tuner->budget));
    } else {
        result->advice = advice_on_no_gain(tuner);
    }
}
