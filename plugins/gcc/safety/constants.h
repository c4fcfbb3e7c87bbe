// Finds the floating-point values that some optimisation could turn into constants: by unrolling a
// loop, copying a path, forwarding a store or inlining a call. It errs towards "could".
#ifndef MLCC_PLUGINS_GCC_SAFETY_CONSTANTS_H
#define MLCC_PLUGINS_GCC_SAFETY_CONSTANTS_H

#include "plugins/gcc/gcc.h"

class possible_constants
{
  public:
    // The bodies are in SSA form, and are not changed.
    possible_constants(const vec<function *> &bodies, inlining_reach how_far);

    // `value` is an operand of a statement. Every integer counts as a possible constant.
    bool contains(tree value);

  private:
    // Memory that may hold a constant. `object` is null if the address could be that of anything.
    struct constant_store {
        tree object;
        alias_set_type type;
    };

    bool is_called_here(tree function) const;
    bool is_table(tree object) const;
    tree object_at(tree pointer, hash_set<tree> *seen) const;
    tree object_of(tree reference) const;
    bool load_is_constant(tree reference);
    bool result_is_constant(const gassign *assignment);
    void add(tree destination);
    void add_store(constant_store added);
    void set(bool *flag);
    void visit_call(const gcall *call);
    void visit_comparison(tree_code code, tree left, tree right);
    void visit(function *body, gimple *statement);

    const inlining_reach reach;
    hash_set<tree> values; // SSA names, parameters, and functions that may return a constant
    auto_vec<constant_store> stores;
    bool everything;
    bool table_escapes = false; // a pointer of unknown origin may point to constant data
    bool grew = true;
};

// Calls `visit` with each phi and each statement of the body, except those for debugging.
template <typename Visitor> void for_each_statement(function *body, Visitor visit)
{
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            visit(at.phi());
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (!is_gimple_debug(gsi_stmt(at)))
                visit(gsi_stmt(at));
    }
}

#endif
