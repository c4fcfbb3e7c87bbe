#include "plugins/common/work.h"

#include "plugins/common/libc_calls.h"

void work_count_libc_call(struct work_counts *block, const char *name, bool has_constant_size)
{
    const enum knob_name knob = libc_knob_for(name);
    block->string_calls += knob == KNOB_INLINE_LIBC;
    block->copy_calls += knob == KNOB_INLINE_COPIES && !has_constant_size;
    block->stream_calls += knob == KNOB_INLINE_STDIO;
}

void work_add_block(struct work *total, const struct work_counts *block, double frequency,
                    uint32_t depth, struct work_counts *loop)
{
    double *const of = total->of;
    of[IR_WORK] += frequency * block->instructions;
    of[IR_CALLS_MADE] += frequency * block->calls;
    of[IR_LOCAL_CALLS_MADE] += frequency * block->local_calls;
    of[IR_STRING_CALLS] += frequency * block->string_calls;
    of[IR_COPY_CALLS] += frequency * block->copy_calls;
    of[IR_STREAM_CALLS] += frequency * block->stream_calls;
    of[IR_LOOP_DEPTH] = depth > of[IR_LOOP_DEPTH] ? depth : of[IR_LOOP_DEPTH];
    if (!loop)
        return;
    loop->work += frequency * block->instructions;
    loop->instructions += block->instructions;
    loop->calls += block->calls;
    loop->accesses += block->accesses;
    loop->narrow_accesses += block->narrow_accesses;
    loop->stores += block->stores;
    loop->float_phis += block->float_phis;
    loop->depth = depth;
    loop->branches += block->branches;
    loop->exits += block->exits;
    loop->counted_exits += block->counted_exits;
    loop->short_exits += block->short_exits;
}

void work_add_loop(struct work *total, const struct work_counts *loop)
{
    double *const of = total->of;
    of[IR_LOOPS]++;
    of[IR_WORK_IN_INNER_LOOPS] += loop->work;
    of[IR_WORK_IN_SHORT_LOOPS] += loop->short_exits > 0 ? loop->work : 0;
    if (loop->calls > 0)
        return;
    const bool counted = loop->exits == 1 && loop->counted_exits == 1;
    of[IR_KERNEL_INSTRUCTIONS] += loop->instructions;
    of[IR_WORK_IN_KERNELS] += loop->work;
    of[IR_WORK_IN_COUNTED_KERNELS] += counted ? loop->work : 0;
    of[IR_WORK_IN_STRAIGHT_KERNELS] += counted && loop->branches == 1 ? loop->work : 0;
    of[IR_WORK_IN_NARROW_KERNELS] +=
        counted && 2 * loop->narrow_accesses > loop->accesses ? loop->work : 0;
    of[IR_WORK_IN_STORING_KERNELS] += counted && loop->stores > 0 ? loop->work : 0;
    of[IR_WORK_IN_NESTED_KERNELS] += loop->exits == 1 && loop->depth > 1 ? loop->work : 0;
    of[IR_WORK_IN_FLOAT_RECURRENCES] += loop->float_phis > 0 ? loop->work : 0;
    if (loop->work > total->busiest) {
        total->busiest = loop->work;
        of[IR_BUSIEST_KERNEL] = loop->instructions;
    }
}

void work_finish(const struct work *total, struct features *values)
{
    const double most = 1e9;
    for (enum feature i = IR_LOOPS; i < FEATURE_COUNT; i++) {
        double value = total->of[i];
        if ((i >= IR_WORK_IN_INNER_LOOPS && i <= IR_WORK_IN_STORING_KERNELS) ||
            i == IR_WORK_IN_NESTED_KERNELS || i == IR_WORK_IN_FLOAT_RECURRENCES)
            value = value > 0 ? 100 * value / total->of[IR_WORK] : 0;
        else if ((i >= IR_CALLS_MADE && i <= IR_CALLS_RECEIVED) || i >= IR_STRING_CALLS)
            value *= 100;
        values->of[i] = (uint32_t)(value < most ? value + 0.5 : most);
    }
}
