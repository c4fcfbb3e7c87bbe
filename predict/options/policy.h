/* A policy is a heuristic that an evolved network can replace: the order of passes, GCC's
 * instruction scheduling, or the choice of a loop nest's widths and tiles. This module defines each
 * policy's inputs and outputs. Their names are stored in plans and models, so none may change its
 * meaning. Needs only libc: the plugins use it. */
#ifndef MLCC_PREDICT_OPTIONS_POLICY_H
#define MLCC_PREDICT_OPTIONS_POLICY_H

#include "extract/schema.h"
#include "predict/options/network.h"
#include "predict/options/passes.h"

enum policy { POLICY_ORDER, POLICY_SCHEDULE, POLICY_NEST, POLICY_COUNT };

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

/* The network for nests scores one way to jam or to tile a nest. It has an output for each cluster
 * of nests, and one that counts for all. */
enum nest_cluster {
    NEST_CLUSTER_FREE,     /* the iterations of its inner loop do not wait for each other */
    NEST_CLUSTER_ADJACENT, /* they do, and neighbouring lanes read neighbouring elements */
    NEST_CLUSTER_STRIDED,  /* they do, and the lanes are further apart */
    NEST_CLUSTER_TILE,     /* a second loop is jammed around one that is */
    NEST_CLUSTER_ALL,
    NEST_CLUSTER_COUNT
};

/* Unless it is 0 or 1, a fact is about one iteration of the main inner loop, in one lane. */
enum nest_fact {
    NEST_FACT_ESTIMATE = 1, /* how many times as fast the estimate of cycles makes the nest */
    NEST_FACT_VECTORS,
    NEST_FACT_WIDTH_2,
    NEST_FACT_WIDTH_8,
    NEST_FACT_TILE_4,
    NEST_FACT_CYCLES_BEFORE,
    NEST_FACT_CYCLES_AFTER,
    NEST_FACT_LATENCY, /* of the longest recurrence */
    NEST_FACT_OPERATIONS,
    NEST_FACT_LOADS,
    NEST_FACT_STORES,
    NEST_FACT_DIVISIONS,
    NEST_FACT_NEW_LINES, /* of the cache */
    NEST_FACT_STREAMS,   /* for all lanes */
    NEST_FACT_MOVES,     /* of scalars into vectors, and out of them */
    NEST_FACT_CARRIED,   /* the values that pass from one iteration to the next */
    NEST_FACT_FLOATS,
    NEST_FACT_ELEMENT, /* the bytes of the widest */
    NEST_FACT_TAIL,
    NEST_FACT_SHARED_ROW,
    NEST_FACT_VECTORISED, /* the compiler can vectorise the original loop */
    NEST_FACT_DEEP,       /* the main loop is inside another inner loop */
    NEST_FACT_ACCESSES,   /* in the whole nest */
    NEST_FACT_REUSED,     /* the share of the loads that a tile's rows have in common */
    NEST_FACT_COUNT
};

struct nest_way {
    enum nest_cluster cluster;
    struct network_inputs inputs;
};

/* `facts` is indexed by `enum nest_fact`. */
struct network_inputs nest_describe(const double facts[NEST_FACT_COUNT]);
/* A way is taken if its score is positive and the highest. With an empty network, the estimate
 * alone decides. SIGNAL_ONE stands for twice the speed. */
int32_t nest_score(const struct network *network, const struct nest_way *way);

#endif
