#include "plugins/gcc/profile/block_counts.h"

#include "plugins/gcc/features/ir_work.h"

// clang-format off
#include "cfganal.h"
#include "predict.h"
// clang-format on

namespace
{

uint64_t whole_program_count(profile_count count)
{
    return count.ipa().initialized_p() ? count.ipa().to_gcov_type() : 0;
}

// Sets the probabilities of the edges from `first` to `end`, which leave one block, if at least
// half of them are matched. Returns the block's count, or -1 if it is not known.
double set_probabilities(const branch_list &list, unsigned first, unsigned end)
{
    unsigned matched = 0;
    double total = 0;
    for (unsigned i = first; i < end; i++) {
        matched += list.anchors[i].matched;
        total += static_cast<double>(list.anchors[i].count);
    }
    if (2 * matched <= end - first)
        return -1;
    // An edge that was never taken, or is new, is unlikely but not impossible.
    const double least = total / 10000;
    for (unsigned i = first; total > 0 && i < end; i++) {
        const double share =
            (static_cast<double>(list.anchors[i].count) + least) / (total + (end - first) * least);
        list.edges[i]->probability = profile_probability::probability_in_gcov_type(
                                         static_cast<gcov_type>(share * (1 << 28)), 1 << 28)
                                         .guessed();
    }
    return total;
}

double inflow(basic_block block, const vec<double> &counts)
{
    double sum = 0;
    edge way;
    edge_iterator at;
    FOR_EACH_EDGE (way, at, block->preds)
        if (way->probability.initialized_p())
            sum += counts[way->src->index] * way->probability.to_sreal().to_double();
    return sum;
}

bool is_loop_without_call(const class loop *candidate, const basic_block *blocks)
{
    for (unsigned i = 0; i < candidate->num_nodes; i++)
        for (gimple_stmt_iterator at = gsi_start_bb(blocks[i]); !gsi_end_p(at); gsi_next(&at))
            if (is_gimple_call(gsi_stmt(at)) && !gimple_call_internal_p(gsi_stmt(at)))
                return false;
    return true;
}

bool divides_by_constant(basic_block block)
{
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        const gassign *const statement = dyn_cast<gassign *>(gsi_stmt(at));
        const tree_code code = statement ? gimple_assign_rhs_code(statement) : ERROR_MARK;
        if ((code == TRUNC_DIV_EXPR || code == TRUNC_MOD_EXPR) &&
            TREE_CODE(gimple_assign_rhs2(statement)) == INTEGER_CST &&
            !integer_pow2p(gimple_assign_rhs2(statement)))
            return true;
    }
    return false;
}

} // namespace

uint64_t block_counts_calls()
{
    return whole_program_count(ENTRY_BLOCK_PTR_FOR_FN(cfun)->count);
}

uint64_t block_counts_read(branch_list *list)
{
    for (unsigned i = 0; i < list->edges.length(); i++)
        list->anchors[i].count = whole_program_count(list->edges[i]->count());
    uint64_t weight = 0;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            weight +=
                statement_is_instruction(gsi_stmt(at)) ? whole_program_count(block->count) : 0;
    return weight;
}

// GCC's own propagation caps a loop at 100 iterations, which would make a long one look cold. Here
// a block with a matched branch keeps its measured count, and only the others are derived.
void block_counts_set(const branch_list &list, uint64_t calls)
{
    enum { SWEEPS = 30 }; // enough for a new loop, whose length GCC has guessed
    auto_vec<double> counts;
    counts.safe_grow_cleared(last_basic_block_for_fn(cfun));
    hash_set<basic_block> measured;
    for (unsigned first = 0, end = 0; first < list.edges.length(); first = end) {
        basic_block block = list.edges[first]->src;
        while (end < list.edges.length() && list.edges[end]->src == block)
            end++;
        const double count = set_probabilities(list, first, end);
        if (count >= 0) {
            counts[block->index] = count;
            measured.add(block);
        }
    }
    counts[ENTRY_BLOCK] = MAX(calls, uint64_t{1});

    auto_vec<int> order;
    order.safe_grow(n_basic_blocks_for_fn(cfun));
    order.truncate(pre_and_rev_post_order_compute(nullptr, order.address(), false));
    order.safe_push(EXIT_BLOCK);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (const int index : order)
            if (!measured.contains(BASIC_BLOCK_FOR_FN(cfun, index)))
                counts[index] = inflow(BASIC_BLOCK_FOR_FN(cfun, index), counts);

    // The counts are estimates, so GCC must not take a 0 to mean "never".
    basic_block block;
    FOR_ALL_BB_FN(block, cfun)
    block->count = profile_count::from_gcov_type(MIN(counts[block->index] + 0.5, 1e17)).guessed();
    profile_status_for_fn(cfun) = PROFILE_READ;
    update_max_bb_count();
    cgraph_edge::rebuild_edges();
    compute_function_frequency();
}

void block_counts_revive_loops()
{
    // GCC takes a block for hot if it has a ten-thousandth of the largest count.
    const profile_count hot =
        profile_count::from_gcov_type(static_cast<gcov_type>(counts_peak() / 1000 + 10)).guessed();
    calculate_dominance_info(CDI_DOMINATORS); // for get_loop_body()
    for (class loop *const inner : loops_list(cfun, LI_ONLY_INNERMOST)) {
        if (!inner->header || whole_program_count(inner->header->count) > 0)
            continue;
        basic_block *const blocks = get_loop_body(inner);
        if (is_loop_without_call(inner, blocks))
            for (unsigned i = 0; i < inner->num_nodes; i++)
                blocks[i]->count = hot;
        free(blocks);
    }
    free_dominance_info(CDI_DOMINATORS);
    update_max_bb_count();
}

void block_counts_revive_divisions()
{
    const profile_count hot = profile_count::from_gcov_type(get_hot_bb_threshold() + 10).guessed();
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        if (bb_loop_depth(block) > 0 && block->count.ipa_p() && !maybe_hot_bb_p(cfun, block) &&
            divides_by_constant(block))
            block->count = hot;
    update_max_bb_count();
}
