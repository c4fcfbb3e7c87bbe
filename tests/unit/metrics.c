/* Reading a score from a workload's output. */
#include "measure/metric.h"
#include "tests/unit/tap.h"

#include <math.h>

static struct score score_of(const char *pattern, const char *output, bool wall_clock)
{
    struct child child = {0};
    struct score score;
    text_add(&child.output[0], output);
    return metric_read(&(const struct metric){pattern, false}, &child, wall_clock, &score)
               ? score
               : (struct score){.value = -1};
}

static bool is_score(struct score score, size_t count, double value)
{
    return score.count == count && fabs(score.value / value - 1) < 1e-9;
}

int main(void)
{
    static const char console[] =
        "Benchmark           Time             CPU   Iterations\n"
        "-----------------------------------------------------\n"
        "BM_a<int, 2>/8   4.00 ns         2.00 ns    340000000\n"
        "BM_b             16.0 us         8.00 us        80000 bytes_per_second=1G/s\n"
        "BM_b_stddev      1.00 us         1.00 us            3\n"
        "BM_b_BigO        0.11 N          0.11 N\n";
    static const char json[] =
        "{\n  \"benchmarks\": [\n    {\n      \"name\": \"BM_a\",\n      \"iterations\": 9,\n"
        "      \"real_time\": 4.0e+00,\n      \"cpu_time\": 2.0e+00,\n      \"time_unit\": "
        "\"ms\"\n    }\n";
    static const char csv[] =
        "name,iterations,real_time,cpu_time,time_unit,label\n\"BM_a/real_time\",9,4,2,s,\n";
    check("several matches give their geometric mean",
          is_score(score_of("([\\d.]+) micros/op", "a: 2.0 micros/op\nb: 8.0 micros/op\n", false),
                   2, 4));
    check("a number may have commas and end a sentence",
          is_score(score_of("is (\\S+)", "it is 1,234.5.\n", false), 1, 1234.5));
    check("a decimal comma and zero are refused",
          score_of("is (\\S+)", "it is 1,5\n", false).value < 0 &&
              score_of("is (\\S+)", "it is 0\n", false).value < 0);
    check("Google Benchmark's table gives either time in nanoseconds, without its statistics",
          is_score(score_of(NULL, console, false), 2, sqrt(2 * 8000)) &&
              is_score(score_of(NULL, console, true), 2, sqrt(4 * 16000)));
    check("so does its JSON",
          is_score(score_of(NULL, json, false), 1, 2e6) && score_of(NULL, json, false).by_cpu_time);
    static const char failed[] = "{\n  \"benchmarks\": [\n    {\n      \"name\": \"BM_a\",\n      "
                                 "\"error_occurred\": true,\n"
                                 "      \"real_time\": 0.0e+00,\n      \"cpu_time\": 0.0e+00,\n    "
                                 "  \"time_unit\": \"ns\"\n    },\n"
                                 "    {\n      \"name\": \"BM_b\",\n      \"skipped\": true,\n"
                                 "      \"real_time\": 0.0e+00,\n      \"cpu_time\": 0.0e+00,\n    "
                                 "  \"time_unit\": \"ns\"\n    },\n"
                                 "    {\n      \"name\": \"BM_c\",\n"
                                 "      \"real_time\": 4.0e+00,\n      \"cpu_time\": 2.0e+00,\n    "
                                 "  \"time_unit\": \"ns\"\n    }\n";
    check("a benchmark that failed or was skipped gives no result",
          is_score(score_of(NULL, failed, false), 1, 2));
    check("its CSV is read too, where a benchmark may ask for the real time",
          is_score(score_of(NULL, csv, false), 1, 4e9) && !score_of(NULL, csv, false).by_cpu_time);
    check("a table without its heading is no score",
          score_of(NULL, "a   1 ns   2 ns   3\n", false).count == 0);
    return finish();
}
