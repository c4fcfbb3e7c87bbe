/* What the build makes: objects, archives, programs and libraries, and the files derived from them.
 * Where the workspace does not protect them, the plain build's are saved and entered in the undo
 * log. Each trial's programs and libraries are kept as a snapshot: a folder of files named by their
 * index. */
#ifndef MLCC_MEASURE_BUILD_ARTIFACTS_H
#define MLCC_MEASURE_BUILD_ARTIFACTS_H

#include "measure/workspace/workspace.h"

struct artifacts {
    const struct session *session;
    struct strings paths; /* absolute, the linked ones first; no derived ones */
    size_t linked;
    uint64_t linked_bytes;
    const char *plain; /* the snapshot of the plain build */
    size_t copies;     /* how many have been made for runs */
    const char *built; /* that of the last build */
    bool swapped;      /* another is in the tree */

    struct strings derived;          /* saved files that the build made from the programs */
    struct hash *derived_signatures; /* theirs after the last build */
};

/* Whether the file is an object, an archive, a program or a shared library. */
bool file_is_artifact(const char *path);

/* Sorts out `made`, the files that the plain build wrote, and saves what must be put back. If
 * `executable` is not NULL, snapshots hold only that file. */
bool artifacts_keep(const struct workspace *workspace, const struct strings *made,
                    const char *executable, struct artifacts *artifacts);
/* Logs that the first `count` of the products are to look out of date if the log is replayed,
 * unless the workspace protects them. */
bool artifacts_outdate_on_undo(const struct artifacts *artifacts, const struct workspace *workspace,
                               size_t count);

/* Call after each build, and before the next one or the end. A derived file that changes between
 * the two is someone else's, and is then no longer put back. */
void artifacts_note_derived(struct artifacts *artifacts);
bool artifacts_check_derived(struct artifacts *artifacts);

const char *snapshot_file(const char *snapshot, size_t index);
/* After a build, whether or not it succeeded. `snapshot` must last. */
bool artifacts_take_snapshot(struct artifacts *artifacts, const char *snapshot);
/* A new copy of a snapshot, good for a few runs. Two copies of one program can differ in speed by
 * 5% for as long as they exist, so only runs from many copies measure the program itself. */
const char *artifacts_copy_snapshot(struct artifacts *artifacts, const char *snapshot);

/* The same for a snapshot of one executable. Returns the path of the copy, which has the name of
 * the original, since some programs act on their own name. */
const char *artifacts_copy_executable(struct artifacts *artifacts, const char *snapshot);
/* Swaps a snapshot into the tree, for runs that cannot have a view of their own. */
bool artifacts_swap_in(struct artifacts *artifacts, const char *snapshot);
/* Before a build: puts back what the last one made. */
bool artifacts_swap_back(struct artifacts *artifacts);

#endif
