#include "plugins/common/blocks.h"

/* Counts a block under the feature for one, two or more edges. `for_one` is the first of those
 * three features. */
static void count_degree(uint32_t *count, enum feature for_one, uint32_t edges)
{
    if (edges > 0)
        count[for_one + (edges < 3 ? edges : 3) - 1]++;
}

void block_count(const struct block_shape *block, struct block_shape *total,
                 struct features *values)
{
    uint32_t *const count = values->of;
    const uint32_t in = block->predecessors;
    const uint32_t out = block->successors;
    count[IR_BLOCKS]++;
    count[IR_EDGES] += out;
    count_degree(count, IR_BLOCKS_1_SUCCESSOR, out);
    count_degree(count, IR_BLOCKS_1_PREDECESSOR, in);
    count[IR_BLOCKS_1_IN_1_OUT] += in == 1 && out == 1;
    count[IR_BLOCKS_1_IN_2_OUT] += in == 1 && out == 2;
    count[IR_BLOCKS_2_IN_1_OUT] += in == 2 && out == 1;
    count[IR_BLOCKS_2_IN_2_OUT] += in == 2 && out == 2;
    count[IR_BLOCKS_MANY_IN_MANY_OUT] += in > 2 && out > 2;

    count[IR_INSTRUCTIONS] += block->instructions;
    count[IR_SMALL_BLOCKS] += block->instructions < 15;
    count[IR_MEDIUM_BLOCKS] += block->instructions >= 15 && block->instructions <= 500;
    count[IR_LARGE_BLOCKS] += block->instructions > 500;

    total->phis += block->phis;
    total->phi_arguments += block->phi_arguments;
    count[IR_BLOCKS_NO_PHIS] += block->phis == 0;
    count[block->phis <= 3 ? IR_BLOCKS_FEW_PHIS : IR_BLOCKS_MANY_PHIS]++;
    if (block->phi_arguments > 0)
        count[block->phi_arguments <= 5 ? IR_BLOCKS_FEW_PHI_ARGUMENTS
                                        : IR_BLOCKS_MANY_PHI_ARGUMENTS]++;
}

static uint32_t mean_in_hundredths(uint64_t total, uint32_t items)
{
    return items ? (uint32_t)(100 * total / items) : 0;
}

void blocks_finish(const struct block_shape *total, struct features *values)
{
    uint32_t *const count = values->of;
    count[IR_MEAN_BLOCK_INSTRUCTIONS] =
        mean_in_hundredths(count[IR_INSTRUCTIONS], count[IR_BLOCKS]);
    count[IR_MEAN_BLOCK_PHIS] = mean_in_hundredths(total->phis, count[IR_BLOCKS]);
    count[IR_MEAN_PHI_ARGUMENTS] = mean_in_hundredths(total->phi_arguments, total->phis);
    values->known[GROUP_IR] = true;
}
