#include "integration/plugins/common/pass_driver.h"

#include "integration/plugins/common/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for every stage of the longest order. */
enum { TRACE_SIZE = (ORDER_LONGEST + 1) * (20 + 7 * ORDER_INPUTS) };

void pass_driver_start(struct pass_driver *pass_driver, const struct choices *wanted,
                       bool needs_stock, uint64_t available)
{
    *pass_driver = (struct pass_driver){.wanted = *wanted};
    struct order *const order = &pass_driver->wanted.order;
    for (size_t i = order->length; i-- > 0;)
        if (i < order->length && order->steps[i] != PASS_STOCK &&
            !(available >> order->steps[i] & 1))
            order_remove(order, i);
    pass_driver->pass_sequencer =
        pass_sequencer_start(&pass_driver->wanted, needs_stock, available);
    if (job.traces && (order->length > 0 || wanted->networks[POLICY_ORDER].count > 0))
        pass_driver->trace = malloc(TRACE_SIZE);
    if (pass_driver->trace)
        sprintf(pass_driver->trace, "%d", needs_stock);
}

static void look(struct pass_driver *pass_driver, const struct ir_reader *ir_reader, void *code)
{
    struct pass_input *const pass_input = &pass_driver->pass_input;
    const uint64_t fingerprint = ir_reader->fingerprint(code);
    const bool changed =
        fingerprint != pass_input->fingerprint || pass_driver->pass_sequencer.taken.length == 0;
    if (changed) {
        struct features values = {0};
        ir_reader->features(code, &values);
        order_describe(&values, &pass_input->inputs);
        pass_input->fingerprint = fingerprint;
    }
    if (!pass_driver->trace)
        return;
    char *end = strchr(pass_driver->trace, '\0');
    end += sprintf(end, ";%jx", (uintmax_t)fingerprint);
    for (size_t i = ORDER_FIRST_FEATURE; changed && i < ORDER_INPUTS; i++)
        end += sprintf(end, ",%d", pass_input->inputs.of[i]);
}

size_t pass_driver_next(struct pass_driver *pass_driver, const struct ir_reader *ir_reader,
                        void *code)
{
    if (pass_driver->stopped)
        return PASS_STOP;
    if (pass_driver->trace || pass_driver->wanted.networks[POLICY_ORDER].count > 0)
        look(pass_driver, ir_reader, code);
    const size_t pass = pass_sequencer_next(&pass_driver->pass_sequencer, &pass_driver->wanted,
                                            &pass_driver->pass_input);
    pass_driver->stopped = pass == PASS_STOP;
    return pass;
}
