#include "tune/search/mutation.h"

#include "base/rng.h"

/* The last place of the move's pass on its side of the stock sequence, or the order's length. */
static size_t place_of(const struct move *move, const struct order *order)
{
    const size_t stock = order_stock_at(order);
    const size_t first = move->kind == MOVE_AFTER ? stock : 0;
    for (size_t at = move->kind == MOVE_AFTER ? order->length : stock; at-- > first;)
        if (order->steps[at] == move->value)
            return at;
    return order->length;
}

bool move_is_in(const struct move *move, const struct decision *decision)
{
    if (move->kind == MOVE_KNOB)
        return decision->of[move->knob] == move->value;
    return move->kind == MOVE_REPLACE ? order_replaces(&decision->order)
                                      : place_of(move, &decision->order) < decision->order.length;
}

bool move_is_settled(const struct move *move, const struct decision *decision)
{
    return move->kind == MOVE_KNOB ? decision->of[move->knob] != 0 : move_is_in(move, decision);
}

void move_make(const struct move *move, struct decision *decision, struct hash *chance)
{
    struct order *const order = &decision->order;
    if (move->kind == MOVE_KNOB) {
        decision->of[move->knob] = move->value;
        return;
    }
    if (order->length == 0)
        order_insert(order, 0, PASS_STOCK);
    const size_t stock = order_stock_at(order);
    if (move->kind == MOVE_REPLACE && stock < order->length) {
        order_insert(order, order->length, move->value); /* no order is empty */
        order_remove(order, stock);
    } else if (move->kind == MOVE_AFTER && stock < order->length) {
        order_insert(order, stock + 1 + chance_below(chance, order->length - stock), move->value);
    } else if (move->kind != MOVE_REPLACE) {
        order_insert(order, chance_below(chance, stock + 1), move->value);
    }
}

void move_undo(const struct move *move, struct decision *decision)
{
    if (move->kind == MOVE_KNOB)
        decision->of[move->knob] = 0;
    else if (move->kind == MOVE_REPLACE)
        decision->order = (struct order){0};
    else
        order_remove(&decision->order, place_of(move, &decision->order));
}

void order_stir(struct order *order, struct hash *chance)
{
    const size_t at = chance_below(chance, order->length);
    const size_t pass = order->steps[at];
    if (pass == PASS_STOCK)
        return;
    if (order->length > 2 && chance_uniform(chance) < 0.5)
        order_remove(order, at);
    order_insert(order, chance_below(chance, order->length + 1U), pass);
}
