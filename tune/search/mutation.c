#include "tune/search/mutation.h"

#include "base/rng.h"

/* The last index of the mutation's pass on its side of the stock sequence, or the order's length if
 * it is not there. */
static size_t place_of(const struct mutation *mutation, const struct order *order)
{
    const size_t stock = order_stock_at(order);
    const size_t first = mutation->kind == MUTATION_AFTER ? stock : 0;
    for (size_t at = mutation->kind == MUTATION_AFTER ? order->length : stock; at-- > first;)
        if (order->steps[at] == mutation->value)
            return at;
    return order->length;
}

bool mutation_is_in(const struct mutation *mutation, const struct choices *choices)
{
    if (mutation->kind == MUTATION_KNOB)
        return choices->of[mutation->knob] == mutation->value;
    return mutation->kind == MUTATION_REPLACE
               ? order_replaces(&choices->order)
               : place_of(mutation, &choices->order) < choices->order.length;
}

bool mutation_is_settled(const struct mutation *mutation, const struct choices *choices)
{
    return mutation->kind == MUTATION_KNOB ? choices->of[mutation->knob] != 0
                                           : mutation_is_in(mutation, choices);
}

void mutation_make(const struct mutation *mutation, struct choices *choices, struct hash *rng)
{
    struct order *const order = &choices->order;
    if (mutation->kind == MUTATION_KNOB) {
        choices->of[mutation->knob] = mutation->value;
        return;
    }
    if (order->length == 0)
        order_insert(order, 0, PASS_STOCK);
    const size_t stock = order_stock_at(order);
    if (mutation->kind == MUTATION_REPLACE && stock < order->length) {
        order_insert(order, order->length, mutation->value); /* no order is empty */
        order_remove(order, stock);
    } else if (mutation->kind == MUTATION_AFTER && stock < order->length) {
        order_insert(order, stock + 1 + rng_below(rng, order->length - stock), mutation->value);
    } else if (mutation->kind != MUTATION_REPLACE) {
        order_insert(order, rng_below(rng, stock + 1), mutation->value);
    }
}

void mutation_undo(const struct mutation *mutation, struct choices *choices)
{
    if (mutation->kind == MUTATION_KNOB)
        choices->of[mutation->knob] = 0;
    else if (mutation->kind == MUTATION_REPLACE)
        choices->order = (struct order){0};
    else
        order_remove(&choices->order, place_of(mutation, &choices->order));
}

void order_perturb(struct order *order, struct hash *rng)
{
    const size_t at = rng_below(rng, order->length);
    const size_t pass = order->steps[at];
    if (pass == PASS_STOCK)
        return;
    if (order->length > 2 && rng_uniform(rng) < 0.5)
        order_remove(order, at);
    order_insert(order, rng_below(rng, order->length + 1U), pass);
}
