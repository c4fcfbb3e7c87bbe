/* What to change about one function or file: at most one choice for each knob of the allow-list,
 * an order of passes, and networks. Needs only libc: the plugins use it. decision.h has the rest.
 */
#ifndef MLCC_PREDICT_DECISION_CHOICES_H
#define MLCC_PREDICT_DECISION_CHOICES_H

#include "predict/decision/option_table.h"
#include "predict/decision/policy.h"

/* A zeroed struct changes nothing. Only the text form is ever stored, so knobs can be reordered. */
struct choices {
    uint8_t of[KNOB_COUNT]; /* 0, or 1 + the index of the choice */
    struct order order;
    struct network networks[POLICY_COUNT]; /* the one for orders goes on where `order` ends */
};

enum choices_error {
    CHOICES_SOUND,
    CHOICES_UNKNOWN_OPTION,
    CHOICES_UNKNOWN_PASS,
    CHOICES_STOCK_TWICE,
    CHOICES_TOO_MANY_PASSES,
    CHOICES_BAD_LINK,
};

/* Reads options separated by spaces. On an error, `*options` is left at the offending word. */
enum choices_error choices_read(const struct knob_table *table, const char **options,
                                struct choices *choices);

/* Room for any decision's text. */
enum { CHOICES_LONGEST = 64 * (KNOB_COUNT + ORDER_LONGEST + POLICY_COUNT * MOST_LINKS) };
void choices_format(const struct knob_table *table, const struct choices *choices,
                    char text[CHOICES_LONGEST]);

bool choices_is_empty(const struct choices *choices);
bool choices_has_network(const struct choices *choices);
/* Drops what is another compiler's. */
void choices_keep_for(struct choices *choices, enum family family);
/* Drops what could leave dead code in place, and puts the stock sequence before an order that would
 * replace it. */
void choices_keep_dce(struct choices *choices);

#endif
