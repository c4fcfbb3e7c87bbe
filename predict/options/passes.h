/* The passes that a decision may put in an order of its own. Each has survived random orders under
 * its compiler's IR checks; tests/bench/random_orders.sh repeats that. Needs only libc: the plugins
 * use it. */
#ifndef MLCC_PREDICT_OPTIONS_PASSES_H
#define MLCC_PREDICT_OPTIONS_PASSES_H

#include "base/compiler/family.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ORDER_OPTION "--passes="

/* PASS_STOCK stands for the compiler's own sequence, which an order without it replaces. The next
 * two are the plugins' own. */
enum { PASS_STOCK, PASS_JAM, PASS_TILE, PASS_COUNT = 61, ORDER_LONGEST = 47 };

struct pass {
    const char *name;
    /* What each compiler calls it, or NULL: for LLVM, a textual pipeline. */
    const char *in[FAMILY_COUNT];
    const char *overruled_by; /* as for a knob */
};

extern const struct pass pass_table[PASS_COUNT];

/* A zeroed struct leaves the compiler's order alone. Unused steps are 0, so orders can be compared
 * as bytes. */
struct order {
    uint8_t length;
    uint8_t steps[ORDER_LONGEST];
};

/* The index of the pass that is named by the `length` bytes at `name`, or PASS_COUNT. */
size_t pass_find(const char *name, size_t length);

/* The index of PASS_STOCK in the order, or the order's length if it has none. */
size_t order_stock_at(const struct order *order);
/* Whether the order is not empty and lacks PASS_STOCK, so that the stock sequence does not run. */
bool order_replaces(const struct order *order);
/* Inserts `pass` before the step with the index `at`. Does nothing to a full order. */
void order_insert(struct order *order, size_t at, size_t pass);
/* Removes the step with the index `at`. An order that is left with the stock sequence alone becomes
 * the empty one. */
void order_remove(struct order *order, size_t at);

#endif
