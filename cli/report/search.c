/* The report's sections on the latest tune: its result, its stages and the candidates that it
 * tried. */
#include "base/arena.h"
#include "cli/report/page.h"
#include "cli/report/plot.h"
#include "cli/report/sections.h"
#include "cli/tune/words.h"

#include <stdlib.h>

static bool has_plan(struct summary tune)
{
    return *string_at(tune.result, "plan");
}

static bool is_for_size(struct summary tune)
{
    return string_equal(string_at(tune.result, "objective"), "size");
}

static void add_figure(struct text *page, const char *name, const char *value, const char *aside)
{
    text_format(page, "<div><dt>%s</dt><dd>%s <small>%s</small></dd></div>\n", name, value, aside);
}

void report_result(struct text *page, struct summary tune)
{
    const json_t *const result = tune.result;
    section_open(page, "verdict", WHOLE,
                 result ? string_format("The tune of %s", date_text(tune.time)) : "No tune yet");
    if (!result) {
        section_close(page, "For measured gains, run <code>mlcc tune --build make --run "
                            "'./app input'</code> in this project.");
        return;
    }
    text_add(page, "<dl>\n");
    if (number_at(result, "high") > number_at(result, "low"))
        add_figure(page, "Speed-up", string_format("%.3f", number_at(result, "speedup")),
                   string_format("95%% interval %.3f to %.3f", number_at(result, "low"),
                                 number_at(result, "high")));
    add_figure(page, "Code size", string_format("%.3f", number_at(result, "size_ratio")),
               "of the plain build's");
    add_figure(page, "Builds", string_format("%.0f", number_at(result, "builds")),
               string_format("in %.0f s", number_at(result, "seconds")));
    add_figure(page, "Pairs of runs", string_format("%.0f", number_at(result, "pairs")), "");
    text_add(page, "</dl>\n");
    struct strings sentences = {0};
    if (has_plan(tune))
        strings_add(&sentences,
                    "These come from fresh runs. The figures below helped to choose the "
                    "winner, so they may overstate its gain.");
    else
        sentences = tune_words_on_no_win(result);
    const struct strings more = tune_words_on_verdict(result);
    strings_extend(&sentences, &more);
    section_close(page, html(strings_join(&sentences, " ")));
}

static void add_ratio(struct text *page, double ratio)
{
    text_format(page, "<td class=\"number\">%s</td>",
                ratio > 0 ? string_format("%.3f", ratio) : "");
}

void report_stages(struct text *page, struct summary tune)
{
    const json_t *const stages = json_object_get(tune.result, "stages");
    section_open(page, "stages", HALF, "Stages");
    table_open(page, "Stage|>Speed-up|>Size|Outcome");
    for (size_t i = 0; i < json_array_size(stages); i++) {
        const json_t *const stage = json_array_get(stages, i);
        text_format(page, "<tr><td>%s</td>", html(string_at(stage, "name")));
        add_ratio(page, number_at(stage, "speedup"));
        add_ratio(page, number_at(stage, "size_ratio"));
        text_format(page, "<td><span class=\"%s\">%s</span> <small>%s</small></td></tr>\n",
                    json_is_true(json_object_get(stage, "kept")) ? "good" : "",
                    html(string_at(stage, "status")),
                    html(string_format("%.120s", string_at(stage, "note"))));
    }
    table_close(page);
    section_close(page,
                  "Each is compared with the plain build, and includes the stages kept before it.");
}

/* Adds a dot for the plain build, and one for each candidate. Those that won an A/B test stand
 * out. */
static void add_candidates(struct scatter *scatter, struct summary tune, const char *x_key,
                           const char *y_key)
{
    const json_t *const candidates = json_object_get(tune.result, "candidates");
    *ARENA_PUSH(scatter->dots, scatter->count) =
        (struct dot){string_equal(x_key, "seconds") ? 0 : 1, 1, "main", "plain", "the plain build"};
    for (size_t i = 0; i < json_array_size(candidates); i++) {
        const json_t *const it = json_array_get(candidates, i);
        *ARENA_PUSH(scatter->dots, scatter->count) = (struct dot){
            .x = number_at(it, x_key),
            .y = number_at(it, y_key),
            .css_class = json_is_true(json_object_get(it, "won")) ? "main" : "pale",
            .hint = string_format("%s: speed-up %.3f, size %.3f", string_at(it, "stage"),
                                  number_at(it, "speedup"), number_at(it, "size_ratio"))};
    }
}

static void add_validation(struct scatter *scatter, struct summary tune, const char *x_key,
                           const char *y_key)
{
    if (has_plan(tune))
        *ARENA_PUSH(scatter->dots, scatter->count) =
            (struct dot){number_at(tune.result, x_key), number_at(tune.result, y_key), "good",
                         "the plan", "the plan, on fresh runs"};
}

void report_progress(struct text *page, struct summary tune)
{
    const bool for_size = is_for_size(tune);
    const char *const y_key = for_size ? "size_ratio" : "speedup";
    struct scatter scatter = {
        .x_title = "seconds", .y_title = for_size ? "code size" : "speed-up", .level = 1};
    add_candidates(&scatter, tune, "seconds", y_key);
    double best = 1;
    for (const struct dot *it = scatter.dots; it < scatter.dots + scatter.count; it++) {
        if (string_equal(it->css_class, "main") && (it->y < best) == for_size)
            best = it->y;
        *ARENA_PUSH(scatter.path, scatter.path_count) = (struct dot){.x = it->x, .y = best};
    }
    add_validation(&scatter, tune, "seconds", y_key);
    section_open(page, "progress", HALF, "The search's progress");
    plot_scatter(page, &scatter);
    section_close(page,
                  "Large dots won an A/B test, and the line is the best of those so far. Most "
                  "small ones are a single pair of runs.");
}

static int smaller_first(const void *left, const void *right)
{
    const struct dot *const a = left;
    const struct dot *const b = right;
    return (a->x > b->x) - (a->x < b->x);
}

void report_frontier(struct text *page, struct summary tune)
{
    struct scatter scatter = {.x_title = "code size", .y_title = "speed-up", .level = 1};
    add_candidates(&scatter, tune, "size_ratio", "speedup");
    qsort(scatter.dots, scatter.count, sizeof *scatter.dots, smaller_first);
    for (const struct dot *it = scatter.dots; it < scatter.dots + scatter.count; it++)
        if (scatter.path_count == 0 || it->y > scatter.path[scatter.path_count - 1].y)
            *ARENA_PUSH(scatter.path, scatter.path_count) = *it;
    add_validation(&scatter, tune, "size_ratio", "speedup");
    section_open(page, "frontier", HALF, "Speed and size");
    plot_scatter(page, &scatter);
    section_close(page, "The line joins the builds that no smaller one beat. "
                        "<code>--max-growth</code> keeps a tune to its left part.");
}
