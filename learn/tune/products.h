/* What the build makes: objects, archives, programs and libraries. The plain build's are kept, to
 * be put back however a tune ends. Each trial's programs and libraries are kept as a snapshot: a
 * folder of files named by their index. */
#ifndef MLCC_LEARN_TUNE_PRODUCTS_H
#define MLCC_LEARN_TUNE_PRODUCTS_H

#include "learn/tune/session.h"

struct products {
    struct strings paths; /* absolute, the linked ones first */
    size_t linked;
    uint64_t linked_bytes;
    const char *plain; /* the snapshot of the plain build */
    size_t loans;      /* how many copies have been lent */
    const char *built; /* that of the last build */
    bool swapped;      /* another is in the tree */
};

/* Keeps those of `paths` that are products, and from then on stands ready to put them back. */
bool products_keep(const struct session *session, const struct strings *paths,
                   struct products *products);
/* Says that the project has a plan, so that the plain objects must look out of date when back. */
bool products_outdate_on_return(const struct session *session);
/* Puts the kept products back, if any are. What cannot be put back is removed. */
void products_return(const struct session *session);
/* Says that the tree is as it should be left. */
void products_release(const struct session *session);

const char *snapshot_file(const char *snapshot, size_t index);
/* After a build, whether or not it succeeded. `snapshot` must last. */
bool products_take_snapshot(struct products *products, const char *snapshot);
/* A new copy of a snapshot, good for a few runs. Two copies of one program can differ in speed by
 * 5% for as long as they exist, so only runs from many copies measure the program itself. */
const char *products_lend(struct products *products, const struct session *session,
                          const char *snapshot);
/* Swaps a snapshot into the tree, for runs that cannot have a view of their own. */
bool products_swap_in(struct products *products, const char *snapshot);
/* Before a build: puts back what the last one made. */
bool products_swap_back(struct products *products);

/* Makes a file look older than any source. */
void file_age(const char *path);

#endif
