/* What the networks inside the compiler see, and what they choose. Their nodes' names are stored in
 * plans and models, so none may change its meaning. Needs only libc: the plugins use it. */
#ifndef MLCC_PREDICT_DECISION_POLICY_H
#define MLCC_PREDICT_DECISION_POLICY_H

#include "extract/schema.h"
#include "predict/decision/network.h"
#include "predict/decision/passes.h"

enum policy { POLICY_ORDER, POLICY_SCHEDULE, POLICY_COUNT };

struct policy_info {
    const char *name;
    const char *option; /* which a network's text follows in a decision */
    node_namer *name_of;
};

extern const struct policy_info policy_kinds[POLICY_COUNT];

/* An order's network has an output for each pass, and then this one. */
enum { PASS_STOP = PASS_COUNT };
/* Its first inputs say how far the order has come, and the others describe the code. */
enum { ORDER_AFTER_STOCK = 1, ORDER_STEPS, ORDER_CHANGES, ORDER_FIRST_FEATURE, ORDER_INPUTS = 25 };

void order_describe(const struct features *features, struct signals *inputs);

/* The scheduler's network has one output, which is added to an instruction's priority. */
enum schedule_input {
    SCHEDULE_PATH = 1, /* the cycles from it to the block's end: the stock priority */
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

/* `facts` are in cycles, counts, or 0 and 1. */
int schedule_priority(const struct network *network, const int facts[SCHEDULE_INPUTS]);

#endif
