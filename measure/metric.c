#include "measure/metric.h"

#include "base/arena.h"
#include "base/error.h"

#define PCRE2_CODE_UNIT_WIDTH 8

#include <math.h>
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER "([0-9][0-9.e+-]*)"
#define UNIT "([num]?s)"

/* Google Benchmark's console, JSON and CSV formats: what shows that the output has it, and one of
 * its results. A benchmark that has failed or was skipped gives none, although JSON has times of 0
 * for it. */
static const struct {
    const char *heading, *result;
} google_formats[] = {
    {"^Benchmark +Time +CPU +Iterations",
     "^(\\S.*?) +" NUMBER " [num]?s +" NUMBER " " UNIT " +[0-9]"},
    {"^ *\"benchmarks\": \\[",
     "\"name\": \"(.*)\",(?:(?!\"(?:error_occurred|skipped)\": true)[^}])*?\"real_time\": " NUMBER
     ",\\s*\"cpu_time\": " NUMBER ",\\s*\"time_unit\": \"" UNIT "\""},
    {"^name,iterations,real_time,cpu_time,", "^\"(.*)\",[0-9]+," NUMBER "," NUMBER "," UNIT ","},
};
enum { GOOGLE_NAME, GOOGLE_REAL_TIME, GOOGLE_CPU_TIME, GOOGLE_UNIT, MOST_GROUPS };

struct match {
    const char *groups[MOST_GROUPS]; /* from the first on; NULL for one that took no part */
};

static pcre2_code *compile(const char *pattern)
{
    int error;
    PCRE2_SIZE offset;
    pcre2_code *const code = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                           PCRE2_MULTILINE, &error, &offset, NULL);
    PCRE2_UCHAR message[256];
    if (!code && pcre2_get_error_message(error, message, sizeof message) > 0)
        error_set("%s, at offset %zu", (const char *)message, offset);
    return code;
}

bool metric_check_pattern(const char *pattern)
{
    pcre2_code *const code = compile(pattern);
    uint32_t groups = 0;
    if (!code)
        return false;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &groups);
    pcre2_code_free(code);
    return groups > 0 || error_set("it has no group; put parentheses around the number, as in "
                                   "'score: ([0-9.]+)'");
}

static size_t find_matches(const char *pattern, const struct text *text, struct match **matches)
{
    size_t count = 0;
    *matches = NULL;
    pcre2_code *const code = compile(pattern);
    pcre2_match_data *const data = code ? pcre2_match_data_create_from_pattern(code, NULL) : NULL;
    for (size_t at = 0; data && at < text->length;) {
        const int set =
            pcre2_match(code, (PCRE2_SPTR)text->data, text->length, at, PCRE2_NOTEMPTY, data, NULL);
        if (set <= 0)
            break;
        const PCRE2_SIZE *const ends = pcre2_get_ovector_pointer(data);
        struct match *const match = ARENA_PUSH(*matches, count);
        for (int i = 1; i < set && i <= MOST_GROUPS; i++)
            if (ends[2 * i] != PCRE2_UNSET)
                match->groups[i - 1] =
                    string_slice(text->data + ends[2 * i], ends[2 * i + 1] - ends[2 * i]);
        at = ends[1] > at ? ends[1] : at + 1;
    }
    pcre2_match_data_free(data);
    pcre2_code_free(code);
    return count;
}

/* Commas may set thousands apart, and the full stop of a sentence may follow. */
static bool read_number(const char *text, double *number)
{
    struct text plain = {0};
    for (const char *at = text; *at; at++)
        if (!(*at == ',' && strspn(at + 1, "0123456789") == 3))
            text_append(&plain, at, 1);
    char *rest;
    *number = strtod(text_string(&plain), &rest);
    return (*number > 0 && isfinite(*number) && !rest[strspn(rest, ". \t\r")]) ||
           error_set("the metric matched '%s', which is no number above zero", text);
}

static void add_value(struct score *score, double value)
{
    score->count++;
    score->value = exp(log(score->value) + (log(value) - log(score->value)) / (double)score->count);
}

static bool read_pattern(const char *pattern, const struct text *text, struct score *score)
{
    struct match *matches;
    const size_t count = find_matches(pattern, text, &matches);
    for (size_t i = 0; i < count; i++) {
        double value;
        if (!read_number(matches[i].groups[0] ? matches[i].groups[0] : "", &value))
            return false;
        add_value(score, value);
    }
    return true;
}

static void add_google_result(const struct match *result, bool wall_clock, struct score *score)
{
    static const double least_nanoseconds = 0.001; /* a loop that is optimised away takes 0 */
    const char *const name = result->groups[GOOGLE_NAME];
    const char *const unit = result->groups[GOOGLE_UNIT];
    if (string_matches(name, "*_median *_stddev *_cv"))
        return;
    /* Such a benchmark's author has said that its CPU time is not what matters. */
    wall_clock |= string_matches(name, "*/real_time* */manual_time*");
    score->by_cpu_time = !wall_clock && (score->count == 0 || score->by_cpu_time);
    const double time =
        strtod(result->groups[wall_clock ? GOOGLE_REAL_TIME : GOOGLE_CPU_TIME], NULL);
    const size_t thousands = strcspn("nums", unit); /* by the unit's first letter */
    add_value(score, fmax(least_nanoseconds, time * pow(1000, (double)thousands)));
}

static void read_google_benchmark(const struct text *text, bool wall_clock, struct score *score)
{
    for (size_t format = 0; format < COUNT_OF(google_formats); format++) {
        struct match *results;
        if (find_matches(google_formats[format].heading, text, &results) == 0)
            continue;
        const size_t count = find_matches(google_formats[format].result, text, &results);
        for (size_t i = 0; i < count; i++)
            add_google_result(&results[i], wall_clock, score);
    }
}

bool metric_read(const struct metric *metric, const struct child *child, bool wall_clock,
                 struct score *score)
{
    *score = (struct score){.value = 1};
    for (size_t stream = 0; stream < COUNT_OF(child->output) && score->count == 0; stream++) {
        if (!metric->pattern)
            read_google_benchmark(&child->output[stream], wall_clock, score);
        else if (!read_pattern(metric->pattern, &child->output[stream], score))
            return false;
    }
    return true;
}

double metric_cost(const struct metric *metric, double value)
{
    return metric->higher ? 1 / value : value;
}
