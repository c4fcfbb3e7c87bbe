/* The parts of lasting plans that need no compiler: counters, name filters and the fit of options.
 */
#include "predict/plan/name_filter.h"
#include "predict/plan/plan_fit.h"
#include "profile/gcc_counters.h"
#include "tests/unit/tap.h"

static const char *sum(const char *a, const char *b)
{
    struct gcc_counters total = gcc_counters_parse(a);
    const struct gcc_counters more = gcc_counters_parse(b);
    gcc_counters_add(&total, &more);
    return gcc_counters_format(&total);
}

static bool are_close(const char *a, const char *b)
{
    const struct gcc_counters both[] = {gcc_counters_parse(a), gcc_counters_parse(b)};
    return gcc_counters_are_close(&both[0], &both[1]);
}

static void check_counters(void)
{
    check("arcs are added, and runs of zeros are written short",
          string_equal(sum("5 000000ab;0 5 z3 1", "7 000000ab;0 2 7 z3"), "7 000000ab;0 7 7 z2 1"));
    check("common values are merged by value, and rare ones dropped",
          string_equal(sum("9 000000ab;0 9;3 100 2 8 60 4 40", "9 000000ab;0 9;3 -100 2 4 99 5 1"),
                       "18 000000ab;0 18;3 200 2 4 139 8 60"));
    check("an address counts only for its alignment",
          string_equal(sum("1 000000ab;0 1;6 4096 4104", "1 000000ab;0 1;6 8192 4"),
                       "2 000000ab;0 2;6 16 4"));
    check("counters of another flow graph are not added",
          string_equal(sum("5 000000ab;0 5", "7 000000cd;0 7"), "5 000000ab;0 5"));
    check("two runs are close unless a count, a path or a common value differs much",
          are_close("0 ab;0 1000 50", "0 ab;0 1100 55") &&
              !are_close("0 ab;0 1000 50", "0 ab;0 1000 500") &&
              !are_close("0 ab;0 9000 0", "0 ab;0 9000 1") &&
              !are_close("0 ab;0 9;3 9 1 4 9", "0 ab;0 9;3 9 1 8 9"));
}

static void check_filter(void)
{
    enum { NAMES = 200, OTHERS = 4000 };
    struct strings keys = {0};
    for (int i = 0; i < NAMES; i++)
        strings_add(&keys, name_filter_key(string_format("old_%d", i)));
    const char *const filter = name_filter_make(&keys);
    int found = 0;
    int mistaken = 0;
    for (int i = 0; i < NAMES; i++)
        found += name_filter_has(filter, string_format("old_%d", i));
    for (int i = 0; i < OTHERS; i++)
        mistaken += name_filter_has(filter, string_format("new_%d", i));
    check("a filter has all its names, and few others", found == NAMES && mistaken < OTHERS / 25);
}

static enum plan_fit fit(const char *compiler, const char *configuration)
{
    struct decision file = {.unit = "*", .scope = SCOPE_FILE, .tuned_for = ""};
    file.choices.of[KNOB_PROFILE] = 1;
    struct plan plan = {.compiler = "gcc-12.2.0-x86_64-linux-gnu",
                        .configurations = strings_split("-O2 -fPIC -fno-inline", ","),
                        .entries = &file,
                        .count = 1};
    return plan_keep_what_fits(&plan, compiler ? compiler : plan.compiler, false, configuration,
                               &(const char *){NULL});
}

static void check_fit(void)
{
    const char *const same = "-O2 -fPIC -fno-inline";
    check("the same compiler and options fit exactly", fit(NULL, same) == FIT_EXACT);
    check("another order, an overruled option, hardening and a patch release are close",
          fit(NULL, "-fno-inline -O3 -fPIC -O2 -fstack-protector") == FIT_CLOSE &&
              fit("gcc-12.4.1-x86_64-linux-gnu", same) == FIT_CLOSE);
    check("other optimisation options leave the profile",
          fit(NULL, "-O2 -fPIC -fno-inline -finline") == FIT_PROFILE &&
              fit(NULL, "-O2 -fPIC -fno-inline -O3") == FIT_PROFILE);
    check("another major version, target or goal leaves nothing",
          fit("gcc-13.2.0-x86_64-linux-gnu", same) == FIT_NONE &&
              fit("gcc-12.2.0-aarch64-linux-gnu", same) == FIT_NONE &&
              fit(NULL, "-Os -fPIC -fno-inline") == FIT_NONE);
}

int main(void)
{
    check_counters();
    check_filter();
    check_fit();
    return finish();
}
