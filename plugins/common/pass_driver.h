/* Connects a plugin to the pass sequencer of predict/options/pass_sequencer.h, which picks a
 * function's next pass. Between passes the driver reads the function's IR for the sequencer, and
 * records a trace of it if the job asks for one. The "stock sequence" is the part of the compiler's
 * own pipeline that an order of passes can surround or replace. */
#ifndef MLCC_PLUGINS_COMMON_PASS_DRIVER_H
#define MLCC_PLUGINS_COMMON_PASS_DRIVER_H

#include "predict/options/pass_sequencer.h"

/* Callbacks that read a function's IR. `code` is the pointer given to pass_driver_next(). */
struct ir_reader {
    uint64_t (*fingerprint)(void *code); /* changes when a pass changes the code */
    void (*features)(void *code, struct features *values);
};

struct pass_driver {
    struct choices wanted;
    struct pass_sequencer sequencer;
    struct pass_input input;
    bool stopped;
    char *trace; /* as in predict/protocol/plugin_protocol.h, or NULL; from malloc() */
};

/* Sets up `driver` for one function, with a copy of `wanted`. `needs_stock` says that the stock
 * sequence may not be left out. `available` has a bit for each pass that this compiler can run. The
 * caller owns `driver->trace`. */
void pass_driver_start(struct pass_driver *driver, const struct choices *wanted, bool needs_stock,
                       uint64_t available);
/* Returns the index in `pass_table` of the pass to run now, or PASS_STOCK for the stock sequence.
 * When the order has ended, returns PASS_STOP on every call. */
size_t pass_driver_next(struct pass_driver *driver, const struct ir_reader *reader, void *code);

/* Mixes a value into a hash of a function's code. */
static inline uint64_t fingerprint_add(uint64_t fingerprint, uint64_t value)
{
    fingerprint = (fingerprint ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return fingerprint ^ (fingerprint >> 29);
}

#endif
