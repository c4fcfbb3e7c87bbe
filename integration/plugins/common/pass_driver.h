/* Runs a function's stepper for a plugin, and notes what it saw on the way if the job asks. */
#ifndef MLCC_INTEGRATION_PLUGINS_COMMON_PASS_DRIVER_H
#define MLCC_INTEGRATION_PLUGINS_COMMON_PASS_DRIVER_H

#include "predict/decision/pass_sequencer.h"

/* How a plugin reads the function that it passes along as `code`. */
struct ir_reader {
    uint64_t (*fingerprint)(void *code); /* changes when a pass changes the code */
    void (*features)(void *code, struct features *values);
};

struct pass_driver {
    struct choices wanted;
    struct pass_sequencer sequencer;
    struct pass_input input;
    bool stopped;
    char *trace; /* as in predict/decision/plugin_protocol.h, or NULL; from malloc() */
};

/* `available` has a bit for each pass that this compiler can run. */
void pass_driver_start(struct pass_driver *driver, const struct choices *wanted, bool needs_stock,
                       uint64_t available);
/* The pass to run now, or PASS_STOP from then on. */
size_t pass_driver_next(struct pass_driver *driver, const struct ir_reader *reader, void *code);

static inline uint64_t fingerprint_add(uint64_t fingerprint, uint64_t value)
{
    fingerprint = (fingerprint ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return fingerprint ^ (fingerprint >> 29);
}

#endif
