/* A copy in memory of a project's plan and profile, to put back if the new ones do not build. */
#ifndef MLCC_PROFILE_PLAN_BACKUP_H
#define MLCC_PROFILE_PLAN_BACKUP_H

#include "base/text.h"

struct plan_backup {
    const char *plan_path;
    struct strings paths; /* of the files that there were */
    struct text *contents;
};

/* Both set the last error if they fail. */
bool plan_backup_take(const char *plan_path, struct plan_backup *backup);
bool plan_backup_restore(const struct plan_backup *backup);

#endif
