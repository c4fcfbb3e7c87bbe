/* The files that the build makes: objects, archives, programs and libraries, and the files that it
 * derives from them. Where the workspace does not protect them, the plain build's are saved and
 * entered in the undo log. Each build's programs and libraries are kept as a snapshot, which is a
 * folder of files named by their index in `paths`.
 *
 * Functions that return false or NULL set the last error. */
#ifndef MLCC_MEASURE_BUILD_ARTIFACTS_H
#define MLCC_MEASURE_BUILD_ARTIFACTS_H

#include "measure/workspace/workspace.h"

struct artifacts {
    const struct session *session;
    struct strings paths; /* absolute, with the programs and libraries first; no derived files */
    size_t linked;        /* how many are programs and libraries */
    uint64_t linked_bytes;
    const char *plain; /* the snapshot of the plain build */
    size_t copies;     /* how many have been made for runs */
    const char *built; /* the snapshot of the latest build */
    bool swapped;      /* a run has put another snapshot into the tree */

    struct strings derived;          /* saved files that the build made from the programs */
    struct hash *derived_signatures; /* their signatures after the latest build */
};

/* Whether the file is an object, an archive, a program or a shared library. */
bool file_is_artifact(const char *path);

/* Fills in `artifacts` from `made`, the files that the plain build wrote, and saves those that must
 * be put back. If `executable` is not NULL, snapshots hold only that file. */
bool artifacts_keep(const struct workspace *workspace, const struct strings *made,
                    const char *executable, struct artifacts *artifacts);
/* Logs that the first `count` of the paths are to look out of date if the undo log is replayed.
 * Those that the workspace protects are left out. */
bool artifacts_outdate_on_undo(const struct artifacts *artifacts, const struct workspace *workspace,
                               size_t count);

/* Call the first after each build, and the second before the next build or the end. A derived file
 * that changes between the two was written by someone else, and is then no longer put back. */
void artifacts_note_derived(struct artifacts *artifacts);
bool artifacts_check_derived(struct artifacts *artifacts);

/* The path of a snapshot's copy of the artifact with that index. */
const char *snapshot_file(const char *snapshot, size_t index);
/* Copies the programs and libraries to the folder `snapshot`. Call it after a build, whether or not
 * that succeeded. The string `snapshot` must last until the next call. */
bool artifacts_take_snapshot(struct artifacts *artifacts, const char *snapshot);
/* Returns a new copy of a snapshot, which lasts for the next few runs. Two copies of one program
 * can differ in speed by 5% for as long as they exist, so only runs from many copies measure the
 * program itself. */
const char *artifacts_copy_snapshot(struct artifacts *artifacts, const char *snapshot);

/* The same for a snapshot of one executable. Returns the path of the copy, which has the name of
 * the original, since some programs act on their own name. */
const char *artifacts_copy_executable(struct artifacts *artifacts, const char *snapshot);
/* Copies a snapshot into the tree, for runs that cannot have a mount namespace. */
bool artifacts_swap_in(struct artifacts *artifacts, const char *snapshot);
/* Call before a build: puts back what the latest build made. */
bool artifacts_swap_back(struct artifacts *artifacts);

#endif
