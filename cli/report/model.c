/* The report's sections on the model: which features influence it most, and its history. */
#include "predict/model/model.h"
#include "base/arena.h"
#include "base/compiler/identity.h"
#include "base/error.h"
#include "cli/report/page.h"
#include "cli/report/plot.h"
#include "cli/report/sections.h"
#include "train/registry/model_registry.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BARS = 10, MOST_FUNCTIONS = 300, MOST_EVENTS = 30 };

/* Fills `values`, and returns how many there are. */
typedef size_t estimate(const struct speed_model *model,
                        const struct feature_vector *feature_vector, float values[MOST_CANDIDATES]);

static size_t estimate_gains(const struct speed_model *model,
                             const struct feature_vector *feature_vector,
                             float values[MOST_CANDIDATES])
{
    const size_t count = model->functions.spellings.count;
    estimator_apply(&model->predictors[FEATURE_SET_ALL].gain, feature_vector, count, values);
    return count;
}

static size_t estimate_hotness(const struct speed_model *model,
                               const struct feature_vector *feature_vector,
                               float values[MOST_CANDIDATES])
{
    forest_score(&model->predictors[FEATURE_SET_ALL].hotness, feature_vector, 1, values);
    return 1;
}

static int longer_first(const void *left, const void *right)
{
    const struct bar *const a = left;
    const struct bar *const b = right;
    return (a->share < b->share) - (a->share > b->share);
}

/* Plots each feature's influence: how far the estimates for the model's timed functions move when
 * that feature is set to its mean. */
static void plot_influence(struct text *page, const struct speed_model *model,
                           estimate *estimate_for)
{
    struct bar bars[FEATURE_COUNT] = {0};
    double total = 0;
    const size_t timed = model->timed.names.count;
    for (size_t i = 0; i < timed; i += 1 + timed / MOST_FUNCTIONS) {
        float usual[MOST_CANDIDATES];
        const size_t count = estimate_for(model, &model->timed.feature_vectors[i], usual);
        for (enum feature feature = 0; feature < FEATURE_COUNT; feature++) {
            struct feature_vector changed = model->timed.feature_vectors[i];
            float values[MOST_CANDIDATES];
            changed.at[feature] = 0;
            estimate_for(model, &changed, values);
            for (size_t j = 0; j < count; j++) {
                bars[feature].share += fabsf(values[j] - usual[j]);
                total += fabsf(values[j] - usual[j]);
            }
        }
    }
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
        bars[feature] =
            (struct bar){string_format("%s: %s", feature_groups[feature_group_of(feature)].name,
                                       feature_table[feature].name),
                         total > 0 ? bars[feature].share / total : 0};
    qsort(bars, FEATURE_COUNT, sizeof *bars, longer_first);
    size_t shown = 0;
    while (shown < MOST_BARS && bars[shown].share > 0)
        shown++;
    if (shown > 0)
        plot_bars(page, "Each feature's share of the influence", bars, shown);
    else
        text_add(page, "<p>No single feature moves this learner's estimate.</p>\n");
}

static enum family usual_family(const struct settings *settings)
{
    const struct strings words = compiler_command(settings);
    struct compiler compiler;
    struct identity identity;
    enum family family;
    return compiler_find(words.items[compiler_position(&words)], &compiler) &&
                   identity_probe(&compiler, &identity) && identity_family(&identity, &family)
               ? family
               : FAMILY_GCC;
}

void report_features(struct text *page, const struct project *project, struct strings *problems)
{
    const char *const path = model_path(project);
    struct model model;
    struct hash id;
    if (!path)
        return;
    if (!model_load(path, &model, &id)) {
        strings_add(problems, string_copy(error_last()));
        return;
    }
    const struct speed_model *const speed =
        &model.speeds[BASE_O2][usual_family(&project->settings)];
    if (!speed->compiler)
        return;
    section_open(page, "gain-features", HALF, "Features that predict a decision's gain");
    plot_influence(page, speed, estimate_gains);
    section_close(page,
                  string_format("In the model %.12s: the %s learner, for %s.", hash_to_string(id),
                                html(speed->learner), html(speed->compiler)));
    section_open(page, "heat-features", HALF, "Features that predict a hot function");
    plot_influence(page, speed, estimate_hotness);
    section_close(page,
                  "Shares of how far the estimates move when one feature is set to its mean.");
}

static void plot_promotions(struct text *page, const struct model_registry *registry)
{
    struct scatter scatter = {.x_title = "days since the first retraining",
                              .y_title = "your records in the model"};
    for (const struct event_record *it = registry->events; it < registry->events + registry->count;
         it++) {
        const double days = ((double)it->time - (double)registry->events[0].time) / 86400;
        if (string_equal(it->outcome, EVENT_PROMOTED))
            *ARENA_PUSH(scatter.dots, scatter.count) =
                (struct dot){days, (double)it->records, "main", NULL, it->model};
    }
    scatter.path = scatter.dots;
    scatter.path_count = scatter.count;
    if (scatter.count > 1)
        plot_scatter(page, &scatter);
}

void report_history(struct text *page, const struct project *project, struct strings *problems)
{
    struct model_registry registry = {0};
    model_registry_read(&project->settings, &registry);
    strings_extend(problems, &registry.problems);
    section_open(page, "history", WHOLE, "The model's history");
    if (registry.count == 0) {
        section_close(page, "<code>mlcc-retrain</code> has not had any feedback to train on yet.");
        return;
    }
    plot_promotions(page, &registry);
    table_open(page, "When|Outcome|Then in force|Why");
    for (size_t i = 0; i < registry.count && i < MOST_EVENTS; i++) {
        const struct event_record *const event = &registry.events[registry.count - 1 - i];
        text_format(page,
                    "<tr><td class=\"unbroken\">%s</td><td class=\"%s\">%s</td>"
                    "<td class=\"unbroken\"><code>%s</code></td><td>%s</td></tr>\n",
                    date_text((int64_t)event->time),
                    string_equal(event->outcome, EVENT_PROMOTED) ? "good" : "",
                    html(event->outcome), html(string_format("%.12s", event->model)),
                    html(event->note));
    }
    table_close(page);
    section_close(page, string_format("The latest %zu of %zu events. A project with a plan keeps "
                                      "the bundled model.",
                                      registry.count < MOST_EVENTS ? registry.count : MOST_EVENTS,
                                      registry.count));
}
