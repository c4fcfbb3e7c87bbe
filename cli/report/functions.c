/* The report's sections on hotspots: where the time goes, and each hot function's decision and
 * gain. */
#include "base/files/path.h"
#include "cli/report/page.h"
#include "cli/report/plot.h"
#include "cli/report/sections.h"

#include <math.h>

enum { MOST_BARS = 10, MOST_RUN_ROWS = 20 };

/* A run has an entry for each binary's samples outside any symbol. */
static const char *name_of(const json_t *function)
{
    const char *const name = string_at(function, "name");
    return *name ? name : string_format("(%s)", path_base(string_at(function, "binary")));
}

void report_time(struct text *page, struct summary tune, struct summary run)
{
    const json_t *const tuned = json_object_get(tune.result, "hotspots");
    const bool from_run = run.result && (run.time > tune.time || json_array_size(tuned) == 0);
    const json_t *const functions = from_run ? json_object_get(run.result, "functions") : tuned;
    struct bar bars[MOST_BARS + 1];
    size_t count = 0;
    double rest = 1;
    for (; count < MOST_BARS && count < json_array_size(functions); count++) {
        const json_t *const function = json_array_get(functions, count);
        bars[count] = (struct bar){name_of(function), number_at(function, "share")};
        rest -= bars[count].share;
    }
    section_open(page, "time", tune.result ? HALF : WHOLE, "Where the time goes");
    if (count == 0) {
        section_close(page, "Nothing has been sampled. Run <code>mlcc run -- ./app input</code>.");
        return;
    }
    if (rest >= 0.0005)
        bars[count++] = (struct bar){"(all the rest)", rest};
    plot_bars(page, "Each function's share of the samples", bars, count);
    section_close(page, from_run ? string_format("Shares of the samples in the run of %s.",
                                                 date_text(run.time))
                                 : "Shares of the samples in the plain build, during the tune.");
}

static void add_words(struct text *cell, const json_t *words, const char *opening)
{
    for (size_t i = 0; i < json_array_size(words); i++)
        text_format(cell, "<code>%s%s</code> ", i == 0 ? opening : "",
                    html(json_string_value(json_array_get(words, i))));
}

static void add_name_and_decision(struct text *page, const json_t *function)
{
    struct text choices = {0};
    add_words(&choices, json_object_get(function, "flags"), "");
    add_words(&choices, json_object_get(function, "passes"), "passes: ");
    text_format(page, "<tr><td><code>%s</code><br><small>%s</small></td><td>%s</td>",
                html(name_of(function)), html(string_at(function, "file")),
                choices.length > 0 ? choices.data : "<small>none</small>");
    text_format(page, "<td class=\"number\">%.1f%%</td>", 100 * number_at(function, "share"));
}

static struct interval interval_at(const json_t *object)
{
    return (struct interval){number_at(object, "speedup"), number_at(object, "low"),
                             number_at(object, "high")};
}

static void add_tuned_rows(struct text *page, const json_t *functions)
{
    /* One wide interval must not squeeze all the others. */
    double least = 0.95;
    double most = 1.05;
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const struct interval it = interval_at(json_array_get(functions, i));
        least = it.low > 0 ? fmin(least, fmax(it.low, it.speedup / 1.2)) : least;
        most = it.low > 0 ? fmax(most, fmin(it.high, it.speedup * 1.2)) : most;
    }
    table_open(page, "Function|Decision|>Share|>Speed-up|>95% interval| |>Bytes");
    for (size_t i = 0; i < json_array_size(functions); i++) {
        const json_t *const function = json_array_get(functions, i);
        const struct interval interval = interval_at(function);
        add_name_and_decision(page, function);
        if (interval.low > 0) {
            text_format(page,
                        "<td class=\"number\">%.2f</td><td class=\"number\">%.2f to %.2f</td><td>",
                        interval.speedup, interval.low, interval.high);
            plot_interval(page, interval, least, most);
        } else {
            text_add(page, "<td class=\"number\" colspan=\"2\"><small>not timed</small></td><td>");
        }
        text_format(page, "</td><td class=\"number\">%.0f &rarr; %.0f</td></tr>\n",
                    number_at(function, "size_before"), number_at(function, "size"));
    }
    table_close(page);
}

static void add_run_rows(struct text *page, const json_t *functions)
{
    table_open(page, "Function|Decision|>Share|Decided by");
    for (size_t i = 0; i < json_array_size(functions) && i < MOST_RUN_ROWS; i++) {
        const json_t *const function = json_array_get(functions, i);
        add_name_and_decision(page, function);
        text_format(page, "<td>%s</td></tr>\n", html(string_at(function, "origin")));
    }
    table_close(page);
}

void report_functions(struct text *page, struct summary tune, struct summary run)
{
    const json_t *const tuned = json_object_get(tune.result, "functions");
    const bool from_tune = json_array_size(tuned) > 0;
    if (!from_tune && !run.result)
        return;
    section_open(page, "functions", WHOLE, "Hot functions");
    if (from_tune)
        add_tuned_rows(page, tuned);
    else
        add_run_rows(page, json_object_get(run.result, "functions"));
    section_close(page, from_tune ? "Each function is compared with itself before the search by "
                                    "function, in the A/B test that this search won."
                                  : "As built for the latest run. Only a tune measures gains.");
}
