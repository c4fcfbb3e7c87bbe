/* The rules for a link: what the user's consent allows, and what a program's run says of its
 * memory. */
#ifndef MLCC_PREDICT_RULES_LINK_H
#define MLCC_PREDICT_RULES_LINK_H

#include "base/consent.h"
#include "base/memory_report.h"
#include "predict/options/choices.h"

/* The word that allows a knob with KNOB_NEEDS_CONSENT. */
const char *link_consent_word(size_t knob);
/* Whether every option of `choices` that needs consent has it. */
bool link_is_allowed(const struct choices *choices, const struct consent *consent);
/* The options that consent gives to every file or link, where they apply: LTO, local binding,
 * and for size also trimming. */
struct choices link_choices_by_rule(const struct consent *consent, bool for_size);

/* The name of the allocator in `choices`, such as "mimalloc"; or NULL. */
const char *link_allocator_name(const struct choices *choices);

/* About what share of a run's time the allocator or the huge pages would save. */
double memory_use_saving(const struct memory_use *use, size_t knob);
/* The knobs with KNOB_CHANGES_MEMORY that would save at least this share. */
struct choices memory_use_choices(const struct memory_use *use, double least_saving);

#endif
