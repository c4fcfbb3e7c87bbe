#include "integration/plugins/common/pass_driver.h"

#include "integration/plugins/common/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for every stage of the longest order. */
enum { TRAIL_SIZE = (ORDER_LONGEST + 1) * (20 + 7 * ORDER_INPUTS) };

void pilot_start(struct pilot *pilot, const struct decision *wanted, bool needs_stock,
                 uint64_t available)
{
    *pilot = (struct pilot){.wanted = *wanted};
    struct order *const order = &pilot->wanted.order;
    for (size_t i = order->length; i-- > 0;)
        if (i < order->length && order->steps[i] != PASS_STOCK &&
            !(available >> order->steps[i] & 1))
            order_remove(order, i);
    pilot->stepper = stepper_start(&pilot->wanted, needs_stock, available);
    if (job.traces && (order->length > 0 || wanted->networks[POLICY_ORDER].count > 0))
        pilot->trail = malloc(TRAIL_SIZE);
    if (pilot->trail)
        sprintf(pilot->trail, "%d", needs_stock);
}

static void look(struct pilot *pilot, const struct senses *senses, void *code)
{
    struct stage *const stage = &pilot->stage;
    const uint64_t fingerprint = senses->fingerprint(code);
    const bool changed = fingerprint != stage->fingerprint || pilot->stepper.taken.length == 0;
    if (changed) {
        struct features values = {0};
        senses->features(code, &values);
        order_describe(&values, &stage->inputs);
        stage->fingerprint = fingerprint;
    }
    if (!pilot->trail)
        return;
    char *end = strchr(pilot->trail, '\0');
    end += sprintf(end, ";%jx", (uintmax_t)fingerprint);
    for (size_t i = ORDER_FIRST_FEATURE; changed && i < ORDER_INPUTS; i++)
        end += sprintf(end, ",%d", stage->inputs.of[i]);
}

size_t pilot_next(struct pilot *pilot, const struct senses *senses, void *code)
{
    if (pilot->stopped)
        return PASS_STOP;
    if (pilot->trail || pilot->wanted.networks[POLICY_ORDER].count > 0)
        look(pilot, senses, code);
    const size_t pass = stepper_next(&pilot->stepper, &pilot->wanted, &pilot->stage);
    pilot->stopped = pass == PASS_STOP;
    return pass;
}
