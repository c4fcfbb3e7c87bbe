/* What the user allows mlcc to do although it costs them something: the words of the `allow`
 * setting and of --allow. */
#ifndef MLCC_BASE_CONSENT_H
#define MLCC_BASE_CONSENT_H

#include "base/text.h"

/* A zeroed struct allows nothing. */
struct consent {
    struct strings words; /* sorted, with `all` spelt out */
};

/* Adds the words of `list`, which commas or spaces separate. Fails on a word that is not known, and
 * the last error then names the nearest one that is. */
bool consent_add(struct consent *consent, const char *list);
bool consent_has(const struct consent *consent, const char *word);
/* Whether it allows a decision for links other than LTO. */
bool consent_goes_beyond_lto(const struct consent *consent);
/* The instruction set that programs may require, such as "x86-64-v3"; or NULL. */
const char *consent_instruction_set(const struct consent *consent);

#endif
