#include "predict/rules/link.h"

#include <string.h>

const char *link_consent_word(size_t knob)
{
    const char *const name = knobs[knob].options[0] + strlen("-f");
    return string_slice(name, strcspn(name, "="));
}

bool link_is_allowed(const struct choices *choices, const struct consent *consent)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (choices->of[knob] && knob_has(knob, KNOB_NEEDS_CONSENT) &&
            !consent_has(consent, link_consent_word(knob)))
            return false;
    return true;
}

struct choices link_choices_by_rule(const struct consent *consent, bool for_size)
{
    struct choices choices = {0};
    choices.of[KNOB_LTO] = consent_has(consent, "lto");
    choices.of[KNOB_BIND_LOCAL] = consent_has(consent, "bind-local");
    choices.of[KNOB_TRIM] = consent_has(consent, "trim") && for_size;
    return choices;
}

const char *link_allocator_name(const struct choices *choices)
{
    const char *const option = choices_option(choices, KNOB_ALLOCATOR);
    return option ? strchr(option, '=') + 1 : NULL;
}

/* The savings for each event are about the medians over the corpus. Huge pages also save misses of
 * the TLB, in proportion to the time, once the memory is more than the TLB covers. */
double memory_use_saving(const struct memory_use *use, size_t knob)
{
    const double us_per_allocation = 0.012, us_per_fault = 0.8, tlb_share = 0.01;
    const uint64_t faults_of_any_start = 300, tlb_kb = 8192;
    if (use->cpu_us == 0)
        return 0;
    if (knob == KNOB_ALLOCATOR)
        return us_per_allocation * (double)use->allocations / (double)use->cpu_us;
    const uint64_t faults =
        use->page_faults > faults_of_any_start ? use->page_faults - faults_of_any_start : 0;
    return us_per_fault * (double)faults / (double)use->cpu_us +
           (use->peak_kb > tlb_kb ? tlb_share : 0);
}

struct choices memory_use_choices(const struct memory_use *use, double least_saving)
{
    struct choices choices = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        choices.of[knob] =
            knob_has(knob, KNOB_CHANGES_MEMORY) && memory_use_saving(use, knob) >= least_saving;
    return choices;
}
