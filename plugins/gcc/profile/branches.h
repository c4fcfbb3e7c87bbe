// Describes a function's branches by their anchors; see plugins/common/anchors.h.
#ifndef MLCC_PLUGINS_GCC_PROFILE_BRANCHES_H
#define MLCC_PLUGINS_GCC_PROFILE_BRANCHES_H

#include "plugins/gcc/gcc.h"

// The edges that leave a condition, a switch or a computed goto, and the anchor of each. Those of
// one block follow each other.
struct branch_list {
    auto_vec<edge> edges;
    auto_vec<branch_edge> anchors;
};

// Both take a function in SSA form.
void branches_list(function *body, branch_list *list);
// A hash of the control flow and of what each branch tests. If it is the same for two versions of a
// function, GCC's counters for one hold for the other.
uint64_t branches_shape(function *body);

#endif
