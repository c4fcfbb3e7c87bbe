/* mlcc.plan. What is read must also survive being written, as a tune does to pins. */
#include "predict/plan/plan.h"
#include "base/error.h"
#include "tests/fuzz/fuzz.h"

static void fuzz(struct text *input)
{
    struct plan plan;
    if (!plan_parse(input, "plan", &plan)) {
        REQUIRE(string_after(error_last(), "plan:") != NULL);
        return;
    }
    for (const struct decision *it = plan.entries; plan.count && it < plan.entries + plan.count;
         it++) {
        REQUIRE(it->scope != SCOPE_FUNCTION || !strpbrk(it->function, "\t\n"));
        require_allowed(it->scope, &it->choices);
        plan_find_function(&plan, it->unit, it->function ? it->function : "*", true, true);
        plan_find_file(&plan, it->unit);
    }
    const struct text written = plan_format(&plan);
    struct plan again;
    REQUIRE(plan_parse(&written, "plan", &again));
    REQUIRE(again.count == plan.count);
    for (size_t i = 0; i < plan.count; i++) {
        REQUIRE(string_equal(again.entries[i].unit, plan.entries[i].unit));
        REQUIRE(string_equal(again.entries[i].function, plan.entries[i].function));
        REQUIRE(choices_distance(&again.entries[i].choices, &plan.entries[i].choices) == 0);
    }
}
