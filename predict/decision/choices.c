#include "predict/decision/choices.h"

#include <string.h>

static const char spaces[] = " \t";

static enum choices_error read_order(const char **names, struct order *order)
{
    *order = (struct order){0};
    for (;; ++*names) {
        const size_t length = strcspn(*names, ", \t");
        const size_t pass = pass_find(*names, length);
        if (pass == PASS_COUNT)
            return CHOICES_UNKNOWN_PASS;
        if (pass == PASS_STOCK && order_stock_at(order) < order->length)
            return CHOICES_STOCK_TWICE;
        if (order->length == ORDER_LONGEST)
            return CHOICES_TOO_MANY_PASSES;
        order_insert(order, order->length, pass);
        *names += length;
        if (**names != ',')
            break;
        *names += strspn(*names + 1, spaces);
    }
    if (order->length == 1 && order->steps[0] == PASS_STOCK)
        order->length = 0;
    return CHOICES_SOUND;
}

static bool take(const char **text, const char *prefix)
{
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static enum choices_error read_long_option(const char **options, struct choices *choices)
{
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++)
        if (take(options, policy_kinds[policy].option))
            return network_read(policy_kinds[policy].name_of, options, &choices->networks[policy])
                       ? CHOICES_SOUND
                       : CHOICES_BAD_LINK;
    return take(options, ORDER_OPTION) ? read_order(options, &choices->order)
                                       : CHOICES_UNKNOWN_OPTION;
}

enum choices_error choices_read(const struct knob_table *table, const char **options,
                                struct choices *choices)
{
    *choices = (struct choices){0};
    while (*(*options += strspn(*options, spaces))) {
        const size_t length = strcspn(*options, spaces);
        size_t knob;
        size_t choice;
        if (knob_find(table, *options, length, &knob, &choice)) {
            choices->of[knob] = (uint8_t)(choice + 1);
            *options += length;
            continue;
        }
        const enum choices_error error = table == &function_knob_table
                                             ? read_long_option(options, choices)
                                             : CHOICES_UNKNOWN_OPTION;
        if (error != CHOICES_SOUND)
            return error;
    }
    return CHOICES_SOUND;
}

void choices_format(const struct knob_table *table, const struct choices *choices,
                    char text[CHOICES_LONGEST])
{
    char *end = stpcpy(text, "");
    for (size_t knob = 0; knob < table->count; knob++)
        if (choices->of[knob])
            end = stpcpy(stpcpy(end, end > text ? " " : ""),
                         table->knobs[knob].options[choices->of[knob] - 1]);
    if (choices->order.length > 0)
        end = stpcpy(stpcpy(end, end > text ? " " : ""), ORDER_OPTION);
    for (size_t i = 0; i < choices->order.length; i++)
        end = stpcpy(stpcpy(end, i > 0 ? "," : ""), pass_table[choices->order.steps[i]].name);
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++) {
        if (choices->networks[policy].count == 0)
            continue;
        end = stpcpy(stpcpy(end, end > text ? " " : ""), policy_kinds[policy].option);
        end = network_format(policy_kinds[policy].name_of, &choices->networks[policy], end);
    }
}

bool choices_is_empty(const struct choices *choices)
{
    static const struct choices empty;
    return memcmp(choices, &empty, sizeof empty) == 0;
}

bool choices_has_network(const struct choices *choices)
{
    return choices->networks[POLICY_ORDER].count + choices->networks[POLICY_SCHEDULE].count > 0;
}

void choices_keep_for(struct choices *choices, enum family family)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (!knob_is_for(knob, family))
            choices->of[knob] = 0;
    /* What is left of another compiler's order would be a poor stand-in for this one's own. */
    for (size_t i = 0; i < choices->order.length; i++)
        if (!pass_table[choices->order.steps[i]].in[family])
            choices->order = (struct order){0};
    struct network *const network = &choices->networks[POLICY_ORDER];
    for (size_t i = 0; i < network->count; i++) {
        const size_t pass = (size_t)network->links[i].to - FIRST_OUTPUT;
        if (pass < PASS_COUNT && !pass_table[pass].in[family])
            *network = (struct network){0};
    }
    if (family != FAMILY_GCC)
        choices->networks[POLICY_SCHEDULE] = (struct network){0};
}

void choices_keep_dce(struct choices *choices)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (knobs[knob].keeps_dead_code && choices->of[knob] == 1)
            choices->of[knob] = 0;
    if (!order_replaces(&choices->order))
        return;
    if (choices->order.length == ORDER_LONGEST)
        order_remove(&choices->order, ORDER_LONGEST - 1);
    order_insert(&choices->order, 0, PASS_STOCK);
}
