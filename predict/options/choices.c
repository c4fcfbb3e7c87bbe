#include "predict/options/choices.h"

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
    return CHOICES_OK;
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
                       ? CHOICES_OK
                       : CHOICES_BAD_LINK;
    return take(options, ORDER_OPTION) ? read_order(options, &choices->order)
                                       : CHOICES_UNKNOWN_OPTION;
}

enum choices_error choices_read(enum scope scope, const char **options, struct choices *choices)
{
    *choices = (struct choices){0};
    while (*(*options += strspn(*options, spaces))) {
        const size_t length = strcspn(*options, spaces);
        size_t knob;
        size_t choice;
        if (knob_find(*options, length, &knob, &choice) && knob_fits(knob, scope)) {
            choices->of[knob] = (uint8_t)(choice + 1);
            *options += length;
            continue;
        }
        const enum choices_error error =
            scope == SCOPE_FUNCTION ? read_long_option(options, choices) : CHOICES_UNKNOWN_OPTION;
        if (error != CHOICES_OK)
            return error;
    }
    return CHOICES_OK;
}

void choices_format(const struct choices *choices, char text[CHOICES_LONGEST])
{
    char *end = stpcpy(text, "");
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (choices->of[knob])
            end = stpcpy(stpcpy(end, end > text ? " " : ""),
                         knobs[knob].options[choices->of[knob] - 1]);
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

bool choices_equal(const struct choices *a, const struct choices *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

bool choices_is_empty(const struct choices *choices)
{
    static const struct choices empty;
    return choices_equal(choices, &empty);
}

bool choices_has_network(const struct choices *choices)
{
    bool any = false;
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++)
        any |= choices->networks[policy].count > 0;
    return any;
}

void choices_keep_for(struct choices *choices, enum family family)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (!knob_is_for(knob, family))
            choices->of[knob] = 0;
    /* An order with a pass that this compiler lacks is dropped whole. The passes that remained
     * would do worse than the stock sequence. */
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

static void drop_first_options(struct choices *choices, enum knob_trait trait)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (knob_has(knob, trait) && choices->of[knob] == 1)
            choices->of[knob] = 0;
}

void choices_keep_selects(struct choices *choices)
{
    drop_first_options(choices, KNOB_PREVENTS_SELECTS);
}

void choices_keep_selects_alone(struct choices *choices)
{
    drop_first_options(choices, KNOB_PREVENTS_SELECTS | KNOB_COPIES_BRANCHES);
}

bool choices_may_add_branch(const struct choices *choices)
{
    bool any = choices->order.length > 0 || choices->networks[POLICY_ORDER].count > 0;
    for (size_t knob = 0; !any && knob < KNOB_COUNT; knob++)
        any = choices->of[knob] && !knob_has(knob, KNOB_ADDS_NO_BRANCH);
    return any;
}

void choices_keep_dce(struct choices *choices)
{
    drop_first_options(choices, KNOB_KEEPS_DEAD_CODE);
    if (!order_replaces(&choices->order))
        return;
    if (choices->order.length == ORDER_LONGEST)
        order_remove(&choices->order, ORDER_LONGEST - 1);
    order_insert(&choices->order, 0, PASS_STOCK);
}

struct choices choices_in_phase(const struct choices *choices, enum phase phase)
{
    struct choices part = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        part.of[knob] = knobs[knob].phase == phase ? choices->of[knob] : 0;
    return part;
}

struct choices choices_with_trait(const struct choices *choices, enum knob_trait trait)
{
    struct choices part = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        part.of[knob] = knob_has(knob, trait) ? choices->of[knob] : 0;
    return part;
}

const char *choices_option(const struct choices *choices, size_t knob)
{
    return choices->of[knob] ? knobs[knob].options[choices->of[knob] - 1] : NULL;
}

void choices_merge(struct choices *choices, const struct choices *over)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        choices->of[knob] = over->of[knob] ? over->of[knob] : choices->of[knob];
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++)
        if (over->networks[policy].count > 0)
            choices->networks[policy] = over->networks[policy];
    struct order *const order = &choices->order;
    if (order->length == 0 || order_replaces(&over->order)) {
        *order = over->order;
        return;
    }
    const size_t stock = order_stock_at(&over->order);
    for (size_t i = 0; i < over->order.length; i++)
        if (i != stock)
            order_insert(order, i < stock ? order_stock_at(order) : order->length,
                         over->order.steps[i]);
}

/* The fewest steps to insert, remove or change. */
static size_t order_distance(const struct order *a, const struct order *b)
{
    size_t row[ORDER_LONGEST + 1];
    for (size_t j = 0; j <= b->length; j++)
        row[j] = j;
    for (size_t i = 0; i < a->length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b->length; j++) {
            const size_t changed = diagonal + (a->steps[i] != b->steps[j - 1]);
            const size_t moved = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < moved ? changed : moved;
        }
    }
    return row[b->length];
}

size_t choices_distance(const struct choices *a, const struct choices *b)
{
    size_t distance = order_distance(&a->order, &b->order);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        distance += a->of[knob] != b->of[knob];
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++)
        distance += memcmp(&a->networks[policy], &b->networks[policy], sizeof(struct network)) != 0;
    return distance;
}

size_t choices_length(const struct choices *choices)
{
    return choices_distance(choices, &(const struct choices){0});
}
