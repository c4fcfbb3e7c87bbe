#include "profile/plan_backup.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "predict/profile_format/profile_table.h"

#include <unistd.h>

static struct strings files_of(const char *plan_path)
{
    struct strings all = directory_paths_starting(profile_folder(plan_path), "");
    struct strings files = {0};
    strings_add(&all, plan_path);
    for (size_t i = 0; i < all.count; i++)
        if (file_is_regular(all.items[i]))
            strings_add(&files, all.items[i]);
    return files;
}

bool plan_backup_take(const char *plan_path, struct plan_backup *backup)
{
    *backup = (struct plan_backup){.plan_path = plan_path, .paths = files_of(plan_path)};
    backup->contents = arena_alloc(backup->paths.count, sizeof *backup->contents);
    for (size_t i = 0; i < backup->paths.count; i++)
        if (!file_read(backup->paths.items[i], &backup->contents[i]))
            return false;
    return true;
}

bool plan_backup_restore(const struct plan_backup *backup)
{
    bool done = true;
    for (size_t i = 0; i < backup->paths.count; i++)
        done &= file_publish(backup->paths.items[i], text_string(&backup->contents[i]),
                             backup->contents[i].length);
    const struct strings now = files_of(backup->plan_path);
    for (size_t i = 0; i < now.count; i++)
        done &= strings_contain(&backup->paths, now.items[i]) || directory_remove(now.items[i]);
    rmdir(profile_folder(backup->plan_path)); /* only if it is empty */
    return done;
}
