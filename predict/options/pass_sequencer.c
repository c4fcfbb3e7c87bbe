#include "predict/options/pass_sequencer.h"

static uint64_t bit(size_t pass)
{
    return UINT64_C(1) << pass;
}

static uint64_t outputs_of(const struct network *network)
{
    uint64_t passes = 0;
    for (const struct network_link *it = network->links; it < network->links + network->count; it++)
        passes |= it->to < FIRST_OUTPUT + PASS_COUNT ? bit((size_t)it->to - FIRST_OUTPUT) : 0;
    return passes & ~bit(PASS_STOCK);
}

uint64_t choices_passes(const struct choices *choices)
{
    uint64_t passes = outputs_of(&choices->networks[POLICY_ORDER]);
    for (size_t i = 0; i < choices->order.length; i++)
        passes |= bit(choices->order.steps[i]);
    return passes & ~bit(PASS_STOCK);
}

struct pass_sequencer pass_sequencer_start(const struct choices *choices, bool needs_stock,
                                           uint64_t available)
{
    return (struct pass_sequencer){.needs_stock = needs_stock,
                                   .selectable =
                                       available & outputs_of(&choices->networks[POLICY_ORDER])};
}

/* A pass that has found nothing to do is not picked again until another one changes the code. */
static void take_result(struct pass_sequencer *sequencer, const struct choices *choices,
                        uint64_t fingerprint)
{
    const size_t length = sequencer->taken.length;
    const size_t last = length > 0 ? sequencer->taken.steps[length - 1] : PASS_STOCK;
    const bool changed = fingerprint != sequencer->fingerprint;
    sequencer->ineffective = changed || last == PASS_STOCK ? 0 : sequencer->ineffective | bit(last);
    if (changed && last != PASS_STOCK && length > choices->order.length)
        sequencer->changes++;
    sequencer->fingerprint = fingerprint;
}

/* A tie goes to the stock sequence and then to stopping, so a network whose outputs are all equal
 * changes nothing. */
static size_t ask_network(const struct pass_sequencer *sequencer, const struct network *network,
                          struct network_inputs inputs)
{
    const size_t length = sequencer->taken.length;
    size_t best = sequencer->after_stock ? PASS_STOP : PASS_STOCK;
    if (length + !sequencer->after_stock >= MOST_EVOLVED_STEPS)
        return best;
    inputs.of[0] = SIGNAL_ONE;
    inputs.of[ORDER_AFTER_STOCK] = sequencer->after_stock ? SIGNAL_ONE : 0;
    inputs.of[ORDER_STEPS] = (int16_t)(length * SIGNAL_ONE / 4);
    inputs.of[ORDER_CHANGES] = (int16_t)(sequencer->changes * SIGNAL_ONE);
    int32_t sums[NODE_COUNT];
    network_run(network, &inputs, sums);
    const int32_t *const scores = sums + FIRST_OUTPUT;

    if (length > 0 && !sequencer->needs_stock && scores[PASS_STOP] > scores[best])
        best = PASS_STOP;
    uint64_t left = sequencer->selectable & ~sequencer->ineffective;
    if (sequencer->repeats >= MOST_REPEATS)
        left &= ~bit(sequencer->taken.steps[length - 1]);
    for (; left; left &= left - 1)
        if (scores[__builtin_ctzll(left)] > scores[best])
            best = (size_t)__builtin_ctzll(left);
    return best;
}

size_t pass_sequencer_next(struct pass_sequencer *sequencer, const struct choices *choices,
                           const struct pass_input *now)
{
    const struct network *const network = &choices->networks[POLICY_ORDER];
    struct order *const taken = &sequencer->taken;
    size_t pass = taken->length == 0 ? PASS_STOCK : PASS_STOP;
    if (network->count > 0)
        take_result(sequencer, choices, now->fingerprint);
    if (taken->length < choices->order.length)
        pass = choices->order.steps[taken->length];
    else if (network->count > 0 && taken->length < ORDER_LONGEST)
        pass = ask_network(sequencer, network, now->inputs);
    if (pass == PASS_STOP)
        return pass;
    const bool again = taken->length > 0 && taken->steps[taken->length - 1] == pass;
    sequencer->repeats = again ? (uint8_t)(sequencer->repeats + 1) : 1;
    sequencer->after_stock |= pass == PASS_STOCK;
    taken->steps[taken->length++] = (uint8_t)pass;
    return pass;
}

struct order pass_sequencer_order(const struct pass_sequencer *sequencer)
{
    return sequencer->taken.length == 1 && sequencer->after_stock ? (struct order){0}
                                                                  : sequencer->taken;
}
