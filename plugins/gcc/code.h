// GCC's objects as those of plugins/common/code.h, which code.cc and code_values.cc implement.
#ifndef MLCC_PLUGINS_GCC_CODE_H
#define MLCC_PLUGINS_GCC_CODE_H

#include "plugins/gcc/gcc.h"

// clang-format off
#include "fold-const.h"
#include "gimple-fold.h"
#include "gimplify.h"
#include "cfghooks.h"
#include "cfganal.h"
#include "tree-cfg.h"
#include "tree-eh.h"
#include "tree-into-ssa.h"
// clang-format on

extern "C" {
#include "plugins/common/code.h"
}

template <typename Handle> Handle to_code(const void *object)
{
    return static_cast<Handle>(const_cast<void *>(object));
}

// For a value, a type or a variable.
inline tree tree_of(void *handle)
{
    return static_cast<tree>(handle);
}

inline basic_block block_of(code_block handle)
{
    return static_cast<basic_block>(static_cast<void *>(handle));
}

inline gimple *statement_of(code_statement handle)
{
    return static_cast<gimple *>(static_cast<void *>(handle));
}

// Adds a statement at the current place.
void code_add(gimple *statement);
// Adds an assignment to a new name, and returns that.
tree code_assign(tree type, tree_code operation, tree first, tree second = NULL_TREE,
                 tree third = NULL_TREE);
tree code_assign(tree type, tree expression);

#endif
