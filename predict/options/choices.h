/* Choices are the set of options that a decision applies: at most one option for each knob of the
 * option table, an order of passes, and the networks that run inside the compiler. This module
 * needs only libc, because the plugins use it. */
#ifndef MLCC_PREDICT_OPTIONS_CHOICES_H
#define MLCC_PREDICT_OPTIONS_CHOICES_H

#include "predict/options/option_table.h"
#include "predict/options/policy.h"

/* A zeroed struct changes nothing. Only the text form is ever stored, so knobs can be reordered. */
struct choices {
    uint8_t of[KNOB_COUNT]; /* 0, or 1 + the index of the option that is chosen for the knob */
    struct order order;
    struct network networks[POLICY_COUNT]; /* the order network picks the passes after `order` */
};

enum choices_error {
    CHOICES_OK,
    CHOICES_UNKNOWN_OPTION,
    CHOICES_UNKNOWN_PASS,
    CHOICES_STOCK_TWICE,
    CHOICES_TOO_MANY_PASSES,
    CHOICES_BAD_LINK,
};

/* Fills in `choices` from options that are separated by spaces, for a decision of the given scope.
 * Returns CHOICES_OK, or an error with `*options` left at the offending word. */
enum choices_error choices_read(enum scope scope, const char **options, struct choices *choices);

/* Room for the text of any choices. */
enum { CHOICES_LONGEST = 64 * (KNOB_COUNT + ORDER_LONGEST + POLICY_COUNT * MOST_LINKS) };
/* Writes the text that choices_read() reads. */
void choices_format(const struct choices *choices, char text[CHOICES_LONGEST]);

bool choices_equal(const struct choices *a, const struct choices *b);
bool choices_is_empty(const struct choices *choices);
bool choices_has_network(const struct choices *choices);
/* The spelling of the option that is chosen for a knob, or NULL if none is. */
const char *choices_option(const struct choices *choices, size_t knob);
/* A copy with only the options that act in `phase`, and with no order and no network. */
struct choices choices_in_phase(const struct choices *choices, enum phase phase);
/* A copy with only the options whose knobs have `trait`. */
struct choices choices_with_trait(const struct choices *choices, enum knob_trait trait);

/* Drops the options, the order and the networks that the given compiler does not have. */
void choices_keep_for(struct choices *choices, enum family family);
/* Makes sure that dead code is still removed. Drops the options that could leave some in place, and
 * puts the stock sequence of passes before an order that would replace it. */
void choices_keep_dce(struct choices *choices);
/* Drops the options that keep branches from becoming selects. */
void choices_keep_selects(struct choices *choices);
/* The same for a compiler without the plugin, where the options that copy branches must go too. */
void choices_keep_selects_alone(struct choices *choices);
/* Whether there is an order of passes, or an option for a knob without KNOB_ADDS_NO_BRANCH. */
bool choices_may_add_branch(const struct choices *choices);
/* Adds `over` to `choices`. Where both set a knob or a network, `over` wins. If its order has
 * `stock`, its passes are added before and after the stock sequence as they stand in it. An order
 * without `stock` replaces that of `choices`. */
void choices_merge(struct choices *choices, const struct choices *over);

/* In how many places `a` and `b` differ. A knob counts as one place, and so do a step of the order
 * and a network. */
size_t choices_distance(const struct choices *a, const struct choices *b);
/* The distance from the empty choices. */
size_t choices_length(const struct choices *choices);

#endif
