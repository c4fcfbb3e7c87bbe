// Reads and sets the counts of the current function's blocks, after GCC has read a profile.
#ifndef MLCC_PLUGINS_GCC_PROFILE_BLOCK_COUNTS_H
#define MLCC_PLUGINS_GCC_PROFILE_BLOCK_COUNTS_H

#include "plugins/gcc/profile/branches.h"

// How often the profile says that the function was called; 0 if it has no counts.
uint64_t block_counts_calls();

// Puts each edge's count into `list`, and returns the instructions that the function ran.
uint64_t block_counts_read(branch_list *list);

// Gives a function without a profile counts that follow from `calls` and from the edges of `list`
// that are matched. Its other branches keep the probabilities that GCC guessed.
void block_counts_set(const branch_list &list, uint64_t calls);

// GCC optimises a loop that never ran for size, even with -fprofile-partial-training, if the rest
// of its function ran. This gives each such loop without a call a count that makes it hot.
void block_counts_revive_loops();

// In a block that is not hot, GCC divides by a constant with the division instruction, which is
// several times slower than the usual multiplication. This makes such blocks of loops hot. Call
// just before the function becomes RTL, when no pass will scale the counts down again.
void block_counts_revive_divisions();

#endif
