#include "predict/options/policy.h"

#include <assert.h>

static_assert(FIRST_OUTPUT + PASS_STOP < FIRST_HIDDEN, "every pass needs an output");

/* An input's `divisor` is the feature to divide it by, or one of these: take its logarithm, or only
 * multiply it by a factor. */
enum { AS_LOGARITHM = FEATURE_COUNT, AS_IT_IS };

static const struct {
    const char *name;
    enum feature feature;
    unsigned divisor;
    int hundredths; /* the factor; for a logarithm, a typical function's, which is subtracted */
} order_inputs[ORDER_INPUTS] = {
    {.name = "bias"},
    [ORDER_AFTER_STOCK] = {.name = "after_stock"},
    [ORDER_STEPS] = {.name = "steps"},
    [ORDER_CHANGES] = {.name = "changes"},
    {"size", IR_INSTRUCTIONS, AS_LOGARITHM, 500},
    {"blocks", IR_BLOCKS, AS_LOGARITHM, 300},
    {"loops", IR_LOOPS, AS_LOGARITHM, 0},
    {"depth", IR_LOOP_DEPTH, AS_IT_IS, 5000},
    {"switches", IR_SWITCHES, AS_LOGARITHM, 0},
    {"branches", IR_CONDITIONAL_BRANCHES, IR_INSTRUCTIONS, 600},
    {"calls", IR_DIRECT_CALLS, IR_INSTRUCTIONS, 600},
    {"accesses", IR_INDIRECT_REFERENCES, IR_INSTRUCTIONS, 400},
    {"integers", IR_INTEGER_OPERATIONS, IR_INSTRUCTIONS, 400},
    {"floats", IR_FLOAT_OPERATIONS, IR_INSTRUCTIONS, 800},
    {"conversions", IR_UNARY_OPERATIONS, IR_INSTRUCTIONS, 600},
    {"pointers", IR_POINTER_ARITHMETIC, IR_INSTRUCTIONS, 600},
    {"constants", IR_CONSTANT_OPERATIONS, IR_INSTRUCTIONS, 600},
    {"globals", IR_GLOBAL_REFERENCES, IR_INSTRUCTIONS, 800},
    {"addresses", IR_VARIABLE_ADDRESSES, IR_INSTRUCTIONS, 800},
    {"phis", IR_MEAN_BLOCK_PHIS, AS_IT_IS, 200},
    {"joins", IR_BLOCKS_MANY_PREDECESSORS, IR_BLOCKS, 800},
    {"critical", IR_CRITICAL_EDGES, IR_EDGES, 400},
    {"kernels", IR_WORK_IN_KERNELS, AS_IT_IS, 100},
    {"counted", IR_WORK_IN_COUNTED_KERNELS, AS_IT_IS, 100},
    {"short", IR_WORK_IN_SHORT_LOOPS, AS_IT_IS, 100},
};

static const struct {
    const char *name;
    int full_scale; /* the amount that makes a signal of 1 */
} schedule_inputs[SCHEDULE_INPUTS] = {
    {"bias", 1},
    [SCHEDULE_PATH] = {"path", 8},
    [SCHEDULE_LATENCY] = {"latency", 4},
    [SCHEDULE_LOAD] = {"load", 1},
    [SCHEDULE_STORE] = {"store", 1},
    [SCHEDULE_FLOAT] = {"float", 1},
    [SCHEDULE_DEPENDANTS] = {"dependants", 4},
    [SCHEDULE_DEPENDENCIES] = {"dependencies", 4},
    [SCHEDULE_PRESSURE] = {"pressure", 1},
    [SCHEDULE_FEEDS_LOAD] = {"feeds_load", 1},
    [SCHEDULE_FEEDS_BRANCH] = {"feeds_branch", 1},
    [SCHEDULE_IN_LOOP] = {"in_loop", 1},
};

static const struct {
    const char *name;
    bool is_logarithmic;
    double unit; /* the amount that makes a signal of 1; or with a logarithm, of 0 */
} nest_inputs[NEST_FACT_COUNT] = {
    {"bias", false, 1},
    [NEST_FACT_ESTIMATE] = {"estimate", true, 1},
    [NEST_FACT_VECTORS] = {"vectors", false, 1},
    [NEST_FACT_WIDTH_2] = {"width_2", false, 1},
    [NEST_FACT_WIDTH_8] = {"width_8", false, 1},
    [NEST_FACT_TILE_4] = {"tile_4", false, 1},
    [NEST_FACT_CYCLES_BEFORE] = {"before", true, 2},
    [NEST_FACT_CYCLES_AFTER] = {"after", true, 1},
    [NEST_FACT_LATENCY] = {"latency", false, 6},
    [NEST_FACT_OPERATIONS] = {"operations", false, 4},
    [NEST_FACT_LOADS] = {"loads", false, 2},
    [NEST_FACT_STORES] = {"stores", false, 1},
    [NEST_FACT_DIVISIONS] = {"divisions", false, 1},
    [NEST_FACT_NEW_LINES] = {"new_lines", false, 1},
    [NEST_FACT_STREAMS] = {"streams", false, 16},
    [NEST_FACT_MOVES] = {"moves", false, 2},
    [NEST_FACT_CARRIED] = {"carried", false, 2},
    [NEST_FACT_FLOATS] = {"floats", false, 1},
    [NEST_FACT_ELEMENT] = {"element", true, 4},
    [NEST_FACT_TAIL] = {"tail", false, 1},
    [NEST_FACT_SHARED_ROW] = {"shared_row", false, 1},
    [NEST_FACT_VECTORISED] = {"vectorised", false, 1},
    [NEST_FACT_DEEP] = {"deep", false, 1},
    [NEST_FACT_ACCESSES] = {"accesses", false, 8},
    [NEST_FACT_REUSED] = {"reused", false, 1},
};

static const char *order_node(size_t node)
{
    if (node < FIRST_OUTPUT)
        return node < ORDER_INPUTS ? order_inputs[node].name : NULL;
    if (node - FIRST_OUTPUT < PASS_COUNT)
        return pass_table[node - FIRST_OUTPUT].name;
    return node - FIRST_OUTPUT == PASS_STOP ? "stop" : NULL;
}

static const char *schedule_node(size_t node)
{
    if (node < SCHEDULE_INPUTS)
        return schedule_inputs[node].name;
    return node == FIRST_OUTPUT ? "priority" : NULL;
}

static const char *nest_node(size_t node)
{
    static const char *const outputs[NEST_CLUSTER_COUNT] = {"free", "adjacent", "strided", "tile",
                                                            "all"};
    if (node < FIRST_OUTPUT)
        return node < NEST_FACT_COUNT ? nest_inputs[node].name : NULL;
    return node - FIRST_OUTPUT < NEST_CLUSTER_COUNT ? outputs[node - FIRST_OUTPUT] : NULL;
}

const struct policy_info policy_kinds[] = {
    [POLICY_ORDER] = {"order", "--order-network=", order_node},
    [POLICY_SCHEDULE] = {"schedule", "--schedule-network=", schedule_node},
    [POLICY_NEST] = {"nest", "--nest-network=", nest_node},
};

static int16_t signal_of(int64_t value)
{
    const int64_t bounded = value < -INT16_MAX ? -INT16_MAX : value;
    return (int16_t)(bounded > INT16_MAX ? INT16_MAX : bounded);
}

/* The logarithm to base 2 in units of SIGNAL_ONE, interpolated linearly between powers of two. */
static int64_t logarithm(uint64_t value)
{
    const int whole = 63 - __builtin_clzll(value);
    return (int64_t)(whole - 1) * SIGNAL_ONE + (int64_t)((value * SIGNAL_ONE) >> whole);
}

void order_describe(const struct features *features, struct network_inputs *inputs)
{
    for (size_t i = ORDER_FIRST_FEATURE; i < ORDER_INPUTS; i++) {
        const int64_t value = features->of[order_inputs[i].feature];
        const int64_t amount = (int64_t)order_inputs[i].hundredths * SIGNAL_ONE / 100;
        const unsigned divisor = order_inputs[i].divisor;
        if (divisor == AS_LOGARITHM)
            inputs->of[i] = signal_of((logarithm((uint64_t)value + 1) - amount) / 2);
        else
            inputs->of[i] = signal_of(
                value * amount / (divisor == AS_IT_IS ? 100 : (int64_t)features->of[divisor] + 1));
    }
}

int schedule_priority(const struct network *network, const int facts[SCHEDULE_INPUTS])
{
    struct network_inputs inputs = {{SIGNAL_ONE}};
    for (size_t i = 1; i < SCHEDULE_INPUTS; i++)
        inputs.of[i] = signal_of((int64_t)facts[i] * SIGNAL_ONE / schedule_inputs[i].full_scale);
    int32_t sums[NODE_COUNT];
    network_run(network, &inputs, sums);
    return facts[SCHEDULE_PATH] +
           sums[FIRST_OUTPUT] * schedule_inputs[SCHEDULE_PATH].full_scale / SIGNAL_ONE;
}

struct network_inputs nest_describe(const double facts[NEST_FACT_COUNT])
{
    enum { ONE = 1 << 16 };
    struct network_inputs inputs = {{SIGNAL_ONE}};
    for (size_t i = 1; i < NEST_FACT_COUNT; i++) {
        const int64_t amount = (int64_t)(facts[i] / nest_inputs[i].unit * ONE);
        inputs.of[i] = signal_of(nest_inputs[i].is_logarithmic
                                     ? logarithm((uint64_t)amount + 1) - logarithm(ONE)
                                     : amount * SIGNAL_ONE / ONE);
    }
    return inputs;
}

int32_t nest_score(const struct network *network, const struct nest_way *way)
{
    /* A gain below 1.35 is within the estimate's error. */
    enum { MARGIN = 35 * SIGNAL_ONE / 100 };
    int32_t sums[NODE_COUNT];
    network_run(network, &way->inputs, sums);
    return way->inputs.of[NEST_FACT_ESTIMATE] - MARGIN + sums[FIRST_OUTPUT + way->cluster] +
           sums[FIRST_OUTPUT + NEST_CLUSTER_ALL];
}
