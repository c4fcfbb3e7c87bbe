/* The features that describe a function. Stored records and models list them by position, so a
 * group may only grow at its end. This module depends on nothing: the plugins use it too.
 *
 * To add a feature, put it last in its group here, give it a row in schema.c, and count it. Source
 * features are counted in extract/source/function.c (tokens), syntax.c (the syntax tree) and
 * callgraph.c; ELF features in extract/elf/machine.c; and IR features in both plugins. */
#ifndef MLCC_EXTRACT_SCHEMA_H
#define MLCC_EXTRACT_SCHEMA_H

#include <stdbool.h>
#include <stdint.h>

enum feature {
    /* From the function's own source. The last five look along the unit's call graph. */
    SOURCE_TOKENS,
    SOURCE_STATEMENTS,
    SOURCE_PARAMETERS,
    SOURCE_POINTER_PARAMETERS,
    SOURCE_RESTRICT_QUALIFIERS,
    SOURCE_IS_STATIC,
    SOURCE_IS_INLINE,
    SOURCE_DECLARATIONS,
    SOURCE_LOOPS,
    SOURCE_LOOP_DEPTH,
    SOURCE_INNERMOST_LOOPS,
    SOURCE_SIMPLE_LOOPS,
    SOURCE_COUNTED_LOOPS,
    SOURCE_CONSTANT_BOUND_LOOPS,
    SOURCE_LARGEST_CONSTANT_BOUND,
    SOURCE_ENDLESS_LOOPS,
    SOURCE_LOOP_STATEMENTS,
    SOURCE_LOOP_BRANCHES,
    SOURCE_LOOP_CALLS,
    SOURCE_LOOP_EXITS,
    SOURCE_LOOP_ACCESSES,
    SOURCE_IFS,
    SOURCE_SWITCHES,
    SOURCE_CASES,
    SOURCE_GOTOS,
    SOURCE_RETURNS,
    SOURCE_TERNARIES,
    SOURCE_LOGICAL_OPERATIONS,
    SOURCE_COMPARISONS,
    SOURCE_CALLS,
    SOURCE_INDIRECT_CALLS,
    SOURCE_LOCAL_CALLS,
    SOURCE_ADDITIONS,
    SOURCE_MULTIPLICATIONS,
    SOURCE_DIVISIONS,
    SOURCE_SHIFTS,
    SOURCE_BITWISE_OPERATIONS,
    SOURCE_ASSIGNMENTS,
    SOURCE_CASTS,
    SOURCE_SUBSCRIPTS,
    SOURCE_DEREFERENCES,
    SOURCE_MEMBER_ACCESSES,
    SOURCE_ADDRESSES_TAKEN,
    SOURCE_STORES,
    SOURCE_INTEGER_LITERALS,
    SOURCE_FLOATING_TOKENS,
    SOURCE_STRING_LITERALS,
    SOURCE_CALLERS,
    SOURCE_CALL_LOOP_DEPTH,
    SOURCE_CALLEE_LOOPS,
    SOURCE_CALLEE_LOOP_DEPTH,
    SOURCE_RECURSIVE,

    /* From the plain compile's machine code, with a function's clones added up. */
    ELF_SIZE,
    ELF_INSTRUCTIONS,
    ELF_COLD_SIZE,
    ELF_FRAME_SIZE,
    ELF_RELOCATIONS,
    ELF_CALLS,
    ELF_BRANCHES,
    ELF_BACKWARD_BRANCHES,
    ELF_JUMPS,
    ELF_INDIRECT_JUMPS,
    ELF_LOADS,
    ELF_STORES,
    ELF_STACK_ACCESSES,
    ELF_MOVES,
    ELF_ARITHMETIC,
    ELF_MULTIPLICATIONS,
    ELF_DIVISIONS,
    ELF_LOGIC,
    ELF_SHIFTS,
    ELF_COMPARISONS,
    ELF_CONDITIONAL_MOVES,
    ELF_SCALAR_FLOAT,
    ELF_VECTOR,
    ELF_PADDING,
    ELF_LOOP_INSTRUCTIONS,
    ELF_SHORTEST_LOOP,

    /* ft1 to ft56 of Fursin et al., Milepost GCC (2011), Table 2: from the IR after inlining. */
    IR_BLOCKS,
    IR_BLOCKS_1_SUCCESSOR,
    IR_BLOCKS_2_SUCCESSORS,
    IR_BLOCKS_MANY_SUCCESSORS,
    IR_BLOCKS_1_PREDECESSOR,
    IR_BLOCKS_2_PREDECESSORS,
    IR_BLOCKS_MANY_PREDECESSORS,
    IR_BLOCKS_1_IN_1_OUT,
    IR_BLOCKS_1_IN_2_OUT,
    IR_BLOCKS_2_IN_1_OUT,
    IR_BLOCKS_2_IN_2_OUT,
    IR_BLOCKS_MANY_IN_MANY_OUT,
    IR_SMALL_BLOCKS,
    IR_MEDIUM_BLOCKS,
    IR_LARGE_BLOCKS,
    IR_EDGES,
    IR_CRITICAL_EDGES,
    IR_ABNORMAL_EDGES,
    IR_DIRECT_CALLS,
    IR_CONDITIONAL_BRANCHES,
    IR_ASSIGNMENTS,
    IR_INTEGER_OPERATIONS,
    IR_FLOAT_OPERATIONS,
    IR_INSTRUCTIONS,
    IR_MEAN_BLOCK_INSTRUCTIONS,
    IR_MEAN_BLOCK_PHIS,
    IR_MEAN_PHI_ARGUMENTS,
    IR_BLOCKS_NO_PHIS,
    IR_BLOCKS_FEW_PHIS,
    IR_BLOCKS_MANY_PHIS,
    IR_BLOCKS_MANY_PHI_ARGUMENTS,
    IR_BLOCKS_FEW_PHI_ARGUMENTS,
    IR_SWITCHES,
    IR_UNARY_OPERATIONS,
    IR_POINTER_ARITHMETIC,
    IR_INDIRECT_REFERENCES,
    IR_VARIABLE_ADDRESSES,
    IR_FUNCTION_ADDRESSES,
    IR_INDIRECT_CALLS,
    IR_CONSTANT_ASSIGNMENTS,
    IR_CONSTANT_OPERATIONS,
    IR_CALLS_WITH_POINTERS,
    IR_CALLS_WITH_MANY_ARGUMENTS,
    IR_CALLS_RETURNING_POINTER,
    IR_CALLS_RETURNING_INTEGER,
    IR_CONSTANTS_ZERO,
    IR_CONSTANTS_32_BIT,
    IR_CONSTANTS_ONE,
    IR_CONSTANTS_64_BIT,
    IR_LOCAL_REFERENCES,
    IR_GLOBAL_REFERENCES,
    IR_LOCAL_VARIABLES,
    IR_GLOBAL_VARIABLES,
    IR_LOCAL_POINTERS,
    IR_GLOBAL_POINTERS,
    IR_UNCONDITIONAL_BRANCHES,
    /* From the compiler's guess at how often each block runs; see
       plugins/common/work.h. */
    IR_LOOPS,
    IR_LOOP_DEPTH,
    IR_WORK,
    IR_WORK_IN_INNER_LOOPS,
    IR_WORK_IN_KERNELS,
    IR_WORK_IN_COUNTED_KERNELS,
    IR_WORK_IN_STRAIGHT_KERNELS,
    IR_WORK_IN_SHORT_LOOPS,
    IR_WORK_IN_NARROW_KERNELS,
    IR_WORK_IN_STORING_KERNELS,
    IR_KERNEL_INSTRUCTIONS,
    IR_BUSIEST_KERNEL,
    IR_CALLS_MADE,
    IR_LOCAL_CALLS_MADE,
    IR_CALLS_RECEIVED,
    IR_RUNS_ONCE,
    IR_ADDRESS_TAKEN,
    IR_WORK_IN_NESTED_KERNELS,
    IR_WORK_IN_FLOAT_RECURRENCES,
    IR_STRING_CALLS,
    IR_COPY_CALLS,
    IR_STREAM_CALLS,

    FEATURE_COUNT
};

enum feature_group { GROUP_SOURCE, GROUP_ELF, GROUP_IR, GROUP_COUNT };

struct features {
    bool known[GROUP_COUNT]; /* an inlined function has no ELF or IR, which is not a size of 0 */
    uint32_t of[FEATURE_COUNT];
};

enum feature_scale {
    SCALE_ABSOLUTE,
    SCALE_RELATIVE,   /* a count that the model divides by the group's `extent` */
    SCALE_HUNDREDTHS, /* a mean, stored times 100 */
};

struct feature_info {
    const char *name;
    enum feature_scale scale;
};

struct feature_group_info {
    const char *name;
    enum feature first, end;
    enum feature extent; /* the feature that measures the function's size */
};

extern const struct feature_info feature_table[FEATURE_COUNT];
extern const struct feature_group_info feature_groups[GROUP_COUNT];

static inline enum feature_group feature_group_of(enum feature feature)
{
    if (feature < ELF_SIZE)
        return GROUP_SOURCE;
    return feature < IR_BLOCKS ? GROUP_ELF : GROUP_IR;
}

#endif
