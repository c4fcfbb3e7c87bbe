/* The report's section on the project's profile. */
#include "cli/coverage.h"
#include "cli/report/page.h"
#include "cli/report/sections.h"
#include "predict/plan/plan.h"
#include "predict/profile_format/profile_table.h"

#include <stdlib.h>

enum { MOST_ROWS = 15 };

static double weight_of(const struct profile_line *line)
{
    return strtod(line->data, NULL);
}

static int by_falling_weight(const void *left, const void *right)
{
    return (weight_of(left) < weight_of(right)) - (weight_of(left) > weight_of(right));
}

static void add_hottest(struct text *page, const struct profile_table *branches)
{
    double all = 0;
    for (size_t i = 0; i < branches->count; i++)
        all += weight_of(&branches->lines[i]);
    qsort(branches->lines, branches->count, sizeof *branches->lines, by_falling_weight);
    table_open(page, "Function|File|>Share of the instructions");
    for (const struct profile_line *it = branches->lines;
         it < branches->lines + branches->count && it < branches->lines + MOST_ROWS; it++)
        text_format(page, "<tr><td>%s</td><td>%s</td><td class=\"number\">%.1f%%</td></tr>\n",
                    html(coverage_readable_name(it->symbol)),
                    html(string_unescape(string_copy(it->file))),
                    all > 0 ? 100 * weight_of(it) / all : 0);
    table_close(page);
}

static void describe_making(struct text *remark, struct summary made)
{
    text_format(remark, " It was made on %s in %.0f s, from %s of %.0f of %.0f functions.",
                date_text(made.time), number_at(made.result, "seconds"),
                json_is_true(json_object_get(made.result, "from_samples")) ? "samples" : "runs",
                number_at(made.result, "functions_run"), number_at(made.result, "functions"));
    const json_t *const warnings = json_object_get(made.result, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        text_format(remark, " Warning: %s.", html(json_string_value(json_array_get(warnings, i))));
}

void report_profile(struct text *page, const struct project *project, struct summary made)
{
    struct plan plan;
    if (!project->plan_path || !plan_load(project->plan_path, &plan) || !plan.compiler)
        return;
    const struct profile_table branches =
        profile_table_load(profile_stem(project->plan_path, plan.compiler), PROFILE_BRANCHES_FILE);
    if (branches.count == 0)
        return;
    section_open(page, "profile", WHOLE, "Profile");
    add_hottest(page, &branches);
    const struct coverage coverage = coverage_measure(project->plan_path, &project->settings);
    struct text remark = {0};
    text_format(&remark, "The profile is for %s, and has %zu functions.", html(branches.compiler),
                branches.count);
    if (made.result)
        describe_making(&remark, made);
    if (coverage.reason)
        text_format(&remark, " It is not known to apply: %s.", html(coverage.reason));
    else
        text_format(&remark,
                    " In the latest build, %.1f%% of the profiled run time had its tuning.",
                    100 * coverage.covered);
    section_close(page, remark.data);
}
