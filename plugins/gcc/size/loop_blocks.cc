#include "plugins/gcc/size/loop_blocks.h"

loop_blocks::loop_blocks()
{
    loop_optimizer_init(AVOID_CFG_MODIFICATIONS | LOOPS_HAVE_MARKED_IRREDUCIBLE_REGIONS);
    auto_bitmap loops_with_calls;
    basic_block block;
    rtx_insn *instruction;
    FOR_EACH_BB_FN (block, cfun)
        FOR_BB_INSNS (block, instruction)
            if (CALL_P(instruction))
                bitmap_set_bit(loops_with_calls, block->loop_father->num);
    FOR_EACH_BB_FN (block, cfun) {
        const class loop *const loop = block->loop_father;
        if (loop_depth(loop) > 0 || block->flags & BB_IRREDUCIBLE_LOOP)
            bitmap_set_bit(in_loops, block->index);
        if (loop_depth(loop) > 0 && !loop->inner && !bitmap_bit_p(loops_with_calls, loop->num))
            bitmap_set_bit(in_kernels, block->index);
    }
    loop_optimizer_finalize();
    free_dominance_info(CDI_DOMINATORS);
}
