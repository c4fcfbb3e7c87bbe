#include "plugins/common/pass_driver.h"

#include "plugins/common/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Room for the code's state before each step of the longest order, and after the last. */
enum { TRACE_SIZE = (ORDER_LONGEST + 1) * (20 + 7 * ORDER_INPUTS) };

void pass_driver_start(struct pass_driver *driver, const struct choices *wanted, bool needs_stock,
                       uint64_t available)
{
    *driver = (struct pass_driver){.wanted = *wanted};
    struct order *const order = &driver->wanted.order;
    for (size_t i = order->length; i-- > 0;)
        if (i < order->length && order->steps[i] != PASS_STOCK &&
            !(available >> order->steps[i] & 1))
            order_remove(order, i);
    driver->sequencer = pass_sequencer_start(&driver->wanted, needs_stock, available);
    if (job.traces && (order->length > 0 || wanted->networks[POLICY_ORDER].count > 0))
        driver->trace = malloc(TRACE_SIZE);
    if (driver->trace)
        sprintf(driver->trace, "%d", needs_stock);
}

static void read_code(struct pass_driver *driver, const struct ir_reader *reader, void *code)
{
    struct pass_input *const input = &driver->input;
    const uint64_t fingerprint = reader->fingerprint(code);
    const bool changed = fingerprint != input->fingerprint || driver->sequencer.taken.length == 0;
    if (changed) {
        struct features values = {0};
        reader->features(code, &values);
        order_describe(&values, &input->inputs);
        input->fingerprint = fingerprint;
    }
    if (!driver->trace)
        return;
    char *end = strchr(driver->trace, '\0');
    end += sprintf(end, ";%jx", (uintmax_t)fingerprint);
    for (size_t i = ORDER_FIRST_FEATURE; changed && i < ORDER_INPUTS; i++)
        end += sprintf(end, ",%d", input->inputs.of[i]);
}

size_t pass_driver_next(struct pass_driver *driver, const struct ir_reader *reader, void *code)
{
    if (driver->stopped)
        return PASS_STOP;
    if (driver->trace || driver->wanted.networks[POLICY_ORDER].count > 0)
        read_code(driver, reader, code);
    const size_t pass = pass_sequencer_next(&driver->sequencer, &driver->wanted, &driver->input);
    driver->stopped = pass == PASS_STOP;
    return pass;
}
