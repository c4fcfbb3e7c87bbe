#include "measure/run/mount_view.h"

#include "base/files/file.h"
#include "base/files/layout.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

static bool write_setting(const char *path, const char *value)
{
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool done = file_write_descriptor(fd, value, strlen(value));
    close(fd);
    return done;
}

/* The child keeps its own user and group, and so loses the namespace's privileges at its exec. */
static bool enter_user_namespace(void)
{
    const char *const user = string_format("%1$u %1$u 1", (unsigned)geteuid());
    const char *const group = string_format("%1$u %1$u 1", (unsigned)getegid());
    return unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
           write_setting("/proc/self/setgroups", "deny") &&
           write_setting("/proc/self/uid_map", user) && write_setting("/proc/self/gid_map", group);
}

bool view_enter_namespace(void)
{
    layout_locate();
    return (unshare(CLONE_NEWNS) == 0 || enter_user_namespace()) &&
           mount("none", "/", NULL, MS_REC | MS_SLAVE, NULL) == 0;
}

static bool enter(const void *context)
{
    const struct view *const view = context;
    bool done = view->input <= 0 || dup2(view->input, STDIN_FILENO) >= 0;
    if (done && view->network > 0)
        done = setns(view->network, CLONE_NEWNET) == 0;
    if (done && view->from.count > 0)
        done = view_enter_namespace();
    for (size_t i = 0; done && i < view->from.count; i++)
        done = mount(view->from.items[i], view->to.items[i], NULL, MS_BIND | MS_REC, NULL) == 0;
    return done && chdir(view->directory) == 0;
}

void view_bind(struct view *view, const char *from, const char *to)
{
    strings_add(&view->from, from);
    strings_add(&view->to, to);
}

void view_attach(const struct view *view, struct child *child)
{
    child->prepare = enter;
    child->context = view;
}

bool view_is_allowed(const char *folder)
{
    struct view view = {.directory = folder};
    struct child child = child_shell(":");
    view_bind(&view, folder, folder);
    view_attach(&view, &child);
    return child_run(&child);
}
