/* Matches the branches of an edited function to those that it had when it was profiled. An anchor
 * is a hash of what a way out of a block tests, such as "the field len is less than 5". It does not
 * depend on where the test is, so it survives edits around it. */
#ifndef MLCC_PLUGINS_COMMON_ANCHORS_H
#define MLCC_PLUGINS_COMMON_ANCHORS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One way out of a block that has several. */
struct branch_edge {
    uint32_t anchor;
    bool matched;
    uint64_t count;
};

/* Mixes a name, which may be NULL, into a hash. */
uint64_t anchor_add_name(uint64_t hash, const char *name);
/* The anchor of one way out. `test` is a hash of the block's condition, and `way` says which. */
uint32_t anchor_of(uint64_t test, uint64_t way);

/* Gives each of `edges` that matches one of `old` its count, and sets `matched` in both. Edges
 * match if their anchors are equal, and they are either in the same order or the only ones left
 * with that anchor. */
void anchors_match(struct branch_edge *old, size_t old_count, struct branch_edge *edges,
                   size_t count);

#endif
