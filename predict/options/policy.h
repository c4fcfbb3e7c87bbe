/* A policy is a heuristic of the compiler's that an evolved network can replace: the order of
 * passes, or GCC's instruction scheduling. This module defines each policy's inputs and outputs.
 * Their names are stored in plans and models, so none may change its meaning. Needs only libc: the
 * plugins use it. */
#ifndef MLCC_PREDICT_OPTIONS_POLICY_H
#define MLCC_PREDICT_OPTIONS_POLICY_H

#include "extract/schema.h"
#include "predict/options/network.h"
#include "predict/options/passes.h"

enum policy { POLICY_ORDER, POLICY_SCHEDULE, POLICY_COUNT };

struct policy_info {
    const char *name;
    const char *option; /* what comes before a network's text among the choices */
    node_namer *name_of;
};

extern const struct policy_info policy_kinds[POLICY_COUNT];

/* The order network has an output for each pass, and then one that ends the sequence. */
enum { PASS_STOP = PASS_COUNT };
/* Its first inputs say how far the order has come, and the others describe the code. */
enum { ORDER_AFTER_STOCK = 1, ORDER_STEPS, ORDER_CHANGES, ORDER_FIRST_FEATURE, ORDER_INPUTS = 25 };

/* Sets the inputs from ORDER_FIRST_FEATURE on, from a function's IR features. */
void order_describe(const struct features *features, struct network_inputs *inputs);

/* The scheduler's network has one output, which is added to an instruction's priority. */
enum schedule_input {
    SCHEDULE_PATH = 1, /* the cycles from the instruction to its block's end: the stock priority */
    SCHEDULE_LATENCY,
    SCHEDULE_LOAD,
    SCHEDULE_STORE,
    SCHEDULE_FLOAT,
    SCHEDULE_DEPENDANTS,
    SCHEDULE_DEPENDENCIES,
    SCHEDULE_PRESSURE, /* the registers that it fills, less those that it frees */
    SCHEDULE_FEEDS_LOAD,
    SCHEDULE_FEEDS_BRANCH,
    SCHEDULE_IN_LOOP, /* its block runs more often than the function */
    SCHEDULE_INPUTS
};

/* Returns an instruction's priority. `facts` is indexed by `enum schedule_input`, and its values
 * are cycles, counts, or 0 and 1. */
int schedule_priority(const struct network *network, const int facts[SCHEDULE_INPUTS]);

#endif
