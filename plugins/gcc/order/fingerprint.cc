#include "plugins/gcc/order/fingerprint.h"

#include "plugins/gcc/features/ir_work.h"

static tree add_operand(tree *operand, int *, void *data)
{
    uint64_t *const hash = static_cast<uint64_t *>(data);
    *hash = fingerprint_add(*hash, TREE_CODE(*operand));
    if (TREE_CODE(*operand) == SSA_NAME)
        *hash = fingerprint_add(*hash, SSA_NAME_VERSION(*operand));
    else if (TREE_CODE(*operand) == INTEGER_CST)
        *hash = fingerprint_add(*hash, TREE_INT_CST_LOW(*operand));
    return NULL_TREE;
}

static void add_phis(basic_block block, uint64_t *hash)
{
    for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
        if (virtual_operand_p(gimple_phi_result(at.phi())))
            continue;
        for (unsigned i = 0; i < gimple_phi_num_args(at.phi()); i++)
            walk_tree(gimple_phi_arg_def_ptr(at.phi(), i), add_operand, hash, nullptr);
    }
}

uint64_t fingerprint_of(function *body)
{
    uint64_t hash = 1;
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        hash = fingerprint_add(hash, EDGE_COUNT(block->preds) << 16 | EDGE_COUNT(block->succs));
        add_phis(block, &hash);
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *const statement = gsi_stmt(at);
            if (!statement_is_instruction(statement))
                continue;
            hash = fingerprint_add(hash, is_gimple_call(statement) ? 0 : statement->subcode);
            for (unsigned i = 0; i < gimple_num_ops(statement); i++)
                walk_tree(gimple_op_ptr(statement, i), add_operand, &hash, nullptr);
        }
    }
    return hash;
}
