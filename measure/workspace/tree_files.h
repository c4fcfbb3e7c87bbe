/* The files of a project's tree, as a tune sees them. */
#ifndef MLCC_MEASURE_WORKSPACE_TREE_FILES_H
#define MLCC_MEASURE_WORKSPACE_TREE_FILES_H

#include "base/files/walk.h"
#include "measure/workspace/session.h"

/* Lists the files below `top`, without those of version control and of mlcc's state folder. */
static inline struct walk walk_tree(const struct session *session, const char *top)
{
    const struct strings own = {(const char *[]){session->state, session->folder, NULL}, 2};
    return walk_folder(top, &own, WALK_VERSION_CONTROL);
}

#endif
