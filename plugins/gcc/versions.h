// All that differs between the versions of GCC, from 12 on.
#ifndef MLCC_PLUGINS_GCC_VERSIONS_H
#define MLCC_PLUGINS_GCC_VERSIONS_H

#include "plugins/gcc/gcc.h"

// clang-format off
#include "bversion.h"
#include "tree-scalar-evolution.h"
#include "tree-vectorizer.h"
// clang-format on

// The header for these needs one that the first releases of GCC 12 and 13 do not install.
#if __has_include("insn-opinit.h")
#include "optabs-tree.h"
#else
enum optab_subtype { optab_default, optab_scalar };
bool supportable_convert_operation(tree_code, tree, tree, tree_code *);
bool expand_vec_cmp_expr_p(tree, tree, tree_code);
bool target_supports_op_p(tree, tree_code, optab_subtype);
#endif

// For x86 only: whether a function, given by its `machine`, saves the registers that the ABI says.
template <typename Machine> bool x86_saves_usual_registers(const Machine *machine)
{
#if BUILDING_GCC_MAJOR >= 14
    return machine->call_saved_registers == 0;
#else
    return !machine->no_caller_saved_registers;
#endif
}

// From GCC 16 on, the list has the base class of all that is at the top level.
inline const asm_node *next_top_level_asm(const asm_node *node)
{
    return static_cast<const asm_node *>(node->next);
}

// The field for x86's -munroll-only-small-loops, which is new in GCC 13, or a stand-in for it.
inline int &unrolls_only_small_loops([[maybe_unused]] gcc_options *options)
{
#ifdef ix86_unroll_only_small_loops
    return options->x_ix86_unroll_only_small_loops;
#else
    static int unused;
    return unused;
#endif
}

// The vectoriser's plan for a loop, or null.
inline loop_vec_info vector_plan_make(class loop *scalar, vec_info_shared *shared)
{
#if BUILDING_GCC_MAJOR >= 14
    return vect_analyze_loop(scalar, vect_loop_vectorized_call(scalar), shared);
#else
    return vect_analyze_loop(scalar, shared);
#endif
}

inline void vector_plan_delete(loop_vec_info plan)
{
    if (!plan)
        return;
#if BUILDING_GCC_MAJOR >= 15
    vector_plan_delete(plan->epilogue_vinfo);
#else
    for (loop_vec_info epilogue : plan->epilogue_vinfos)
        delete epilogue;
#endif
    delete plan;
}

// Whether a plan loads or stores a vector's elements one by one.
inline bool vector_access_is_in_pieces(const _stmt_vec_info *statement)
{
#if BUILDING_GCC_MAJOR < 16 // which no longer keeps this for a statement
    if (STMT_VINFO_MEMORY_ACCESS_TYPE(statement) == VMAT_ELEMENTWISE)
        return true;
#endif
    return STMT_VINFO_GATHER_SCATTER_P(statement) || STMT_VINFO_STRIDED_P(statement);
}

#endif
