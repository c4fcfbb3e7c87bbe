#include "cli/tune/words.h"

#include "base/array.h"

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

struct strings tune_words_on_no_win(const json_t *result)
{
    static const char *const causes[][2] = {{"no gain", "there is no gain"},
                                            {"noise", "it is too noisy to tell"},
                                            {"outside", "the time is spent outside this code"},
                                            {"budget", "the budget was too small"},
                                            {"refused", "a check refused it"}};
    const char *const reason = printable(text_at(result, "reason"));
    const char *summary = NULL;
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        summary = string_equal(text_at(result, "cause"), causes[i][0]) ? causes[i][1] : summary;
    struct strings sentences = {0};
    strings_add(&sentences, summary ? string_format("Nothing wins: %s (%s).", summary, reason)
                                    : string_format("Nothing wins: %s.", reason));
    strings_add(&sentences, string_trim(string_format("No plan was written. %s",
                                                      printable(text_at(result, "advice")))));
    return sentences;
}

static void add_metric(const json_t *result, struct strings *sentences)
{
    const json_t *const metric = json_object_get(result, "metric");
    const json_t *const workloads = json_object_get(result, "workloads");
    const json_t *const scores = json_array_size(workloads) == 1
                                     ? json_object_get(json_array_get(workloads, 0), "scores")
                                     : NULL;
    const char *const pattern = text_at(metric, "pattern");
    struct text sentence = {0};
    if (pattern)
        text_format(&sentence, "By the metric '%s', where %s is better", printable(pattern),
                    printable(text_at(metric, "better")));
    else
        text_add(&sentence, "By Google Benchmark's nanoseconds for an iteration");
    if (json_array_size(scores) == 2)
        text_format(&sentence, ": from %.4g to %.4g", json_number_value(json_array_get(scores, 0)),
                    json_number_value(json_array_get(scores, 1)));
    text_add(&sentence, ".");
    strings_add(sentences, sentence.data);
}

static void add_link(const json_t *link, struct strings *sentences)
{
    const json_t *const libraries = json_object_get(link, "libraries");
    const double peak = json_number_value(json_object_get(link, "peak_mb"));
    if (peak > 0)
        strings_add(
            sentences,
            string_format("Peak memory goes from %.1f to %.1f MB. The runs were made in turn.",
                          json_number_value(json_object_get(link, "peak_mb_before")), peak));
    for (size_t i = 0; i < json_array_size(libraries); i++)
        strings_add(sentences,
                    string_format("The plan's programs need the shared library %s to run.",
                                  printable(json_string_value(json_array_get(libraries, i)))));
    if (text_at(link, "advice"))
        strings_add(sentences, string_format("%s.", printable(text_at(link, "advice"))));
}

struct strings tune_words_on_verdict(const json_t *result)
{
    const json_t *const method = json_object_get(result, "method");
    const json_t *const seen = json_object_get(result, "functions_seen");
    const double all = json_number_value(json_object_get(seen, "all"));
    const double run = json_number_value(json_object_get(seen, "run"));
    struct strings sentences = {0};
    if (json_is_object(json_object_get(result, "metric")))
        add_metric(result, &sentences);
    else if (json_is_true(json_object_get(method, "server")))
        strings_add(&sentences, string_equal(text_at(method, "clock"), "cpu")
                                    ? "By the server's own CPU time under the workload."
                                    : "By the time that the workload takes against the server.");
    if (json_is_false(json_object_get(result, "checked")))
        strings_add(&sentences,
                    "The workloads' results are unchecked; --check CMD can judge them.");
    if (all > 0)
        strings_add(
            &sentences,
            string_format("The workloads %s %.0f of the program's %.0f functions (%.0f%%).",
                          json_is_true(json_object_get(seen, "counted")) ? "ran" : "were seen in",
                          run, all, 100 * run / all));
    add_link(json_object_get(result, "link"), &sentences);
    if (text_at(result, "requires"))
        strings_add(&sentences,
                    string_format(
                        "The plan's programs require a processor with %s, and crash on older ones.",
                        printable(text_at(result, "requires"))));
    return sentences;
}
