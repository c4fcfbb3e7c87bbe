#include "predict/decision/pass_sequencer.h"

static uint64_t bit(size_t pass)
{
    return UINT64_C(1) << pass;
}

static uint64_t outputs_of(const struct network *network)
{
    uint64_t passes = 0;
    for (const struct link *it = network->links; it < network->links + network->count; it++)
        passes |= it->to < FIRST_OUTPUT + PASS_COUNT ? bit((size_t)it->to - FIRST_OUTPUT) : 0;
    return passes & ~bit(PASS_STOCK);
}

uint64_t decision_passes(const struct decision *decision)
{
    uint64_t passes = outputs_of(&decision->networks[POLICY_ORDER]);
    for (size_t i = 0; i < decision->order.length; i++)
        passes |= bit(decision->order.steps[i]);
    return passes & ~bit(PASS_STOCK);
}

struct stepper stepper_start(const struct decision *decision, bool needs_stock, uint64_t available)
{
    return (struct stepper){.needs_stock = needs_stock,
                            .open = available & outputs_of(&decision->networks[POLICY_ORDER])};
}

/* A pass that has found nothing to do is not asked again until another one changes the code. */
static void take_result(struct stepper *stepper, const struct decision *decision,
                        uint64_t fingerprint)
{
    const size_t length = stepper->taken.length;
    const size_t last = length > 0 ? stepper->taken.steps[length - 1] : PASS_STOCK;
    const bool changed = fingerprint != stepper->fingerprint;
    stepper->idle = changed || last == PASS_STOCK ? 0 : stepper->idle | bit(last);
    if (changed && last != PASS_STOCK && length > decision->order.length)
        stepper->changes++;
    stepper->fingerprint = fingerprint;
}

/* A tie goes to the stock sequence and then to stopping, so a network with no opinion changes
 * nothing. */
static size_t ask_network(const struct stepper *stepper, const struct network *network,
                          struct signals inputs)
{
    const size_t length = stepper->taken.length;
    size_t best = stepper->after_stock ? PASS_STOP : PASS_STOCK;
    if (length + !stepper->after_stock >= MOST_EVOLVED_STEPS)
        return best;
    inputs.of[0] = SIGNAL_ONE;
    inputs.of[ORDER_AFTER_STOCK] = stepper->after_stock ? SIGNAL_ONE : 0;
    inputs.of[ORDER_STEPS] = (int16_t)(length * SIGNAL_ONE / 4);
    inputs.of[ORDER_CHANGES] = (int16_t)(stepper->changes * SIGNAL_ONE);
    int32_t sums[NODE_COUNT];
    network_run(network, &inputs, sums);
    const int32_t *const scores = sums + FIRST_OUTPUT;

    if (length > 0 && !stepper->needs_stock && scores[PASS_STOP] > scores[best])
        best = PASS_STOP;
    uint64_t left = stepper->open & ~stepper->idle;
    if (stepper->repeats >= MOST_REPEATS)
        left &= ~bit(stepper->taken.steps[length - 1]);
    for (; left; left &= left - 1)
        if (scores[__builtin_ctzll(left)] > scores[best])
            best = (size_t)__builtin_ctzll(left);
    return best;
}

size_t stepper_next(struct stepper *stepper, const struct decision *decision,
                    const struct stage *now)
{
    const struct network *const network = &decision->networks[POLICY_ORDER];
    struct order *const taken = &stepper->taken;
    size_t pass = taken->length == 0 ? PASS_STOCK : PASS_STOP;
    if (network->count > 0)
        take_result(stepper, decision, now->fingerprint);
    if (taken->length < decision->order.length)
        pass = decision->order.steps[taken->length];
    else if (network->count > 0 && taken->length < ORDER_LONGEST)
        pass = ask_network(stepper, network, now->inputs);
    if (pass == PASS_STOP)
        return pass;
    const bool again = taken->length > 0 && taken->steps[taken->length - 1] == pass;
    stepper->repeats = again ? (uint8_t)(stepper->repeats + 1) : 1;
    stepper->after_stock |= pass == PASS_STOCK;
    taken->steps[taken->length++] = (uint8_t)pass;
    return pass;
}

struct order stepper_order(const struct stepper *stepper)
{
    return stepper->taken.length == 1 && stepper->after_stock ? (struct order){0} : stepper->taken;
}
