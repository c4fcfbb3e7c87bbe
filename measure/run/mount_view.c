#include "measure/run/mount_view.h"

#include "base/files/file.h"
#include "base/files/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/wait.h>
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

/* Maps each id that this process's namespace has to itself. */
static bool copy_map(pid_t target, const char *name)
{
    struct text map = {0};
    const struct strings numbers =
        strings_split(file_read_generated(string_format("/proc/self/%s", name)), " \n");
    for (size_t i = 0; i + 2 < numbers.count; i += 3)
        text_format(&map, "%s %s %s\n", numbers.items[i], numbers.items[i], numbers.items[i + 2]);
    return write_setting(string_format("/proc/%d/%s", (int)target, name), text_string(&map));
}

/* Root may write another user's files only if that user is mapped too. Only a process that has
 * stayed outside can map more than one id. Returns whether the namespace was made. */
static bool unshare_mapping_all_ids(void)
{
    int made[2];
    if (pipe2(made, O_CLOEXEC) != 0)
        return false;
    const pid_t target = getpid();
    const pid_t helper = fork();
    if (helper == 0) {
        char byte;
        close(made[1]);
        _exit(read(made[0], &byte, 1) != 1 || !copy_map(target, "uid_map") ||
              !copy_map(target, "gid_map"));
    }
    const bool done = helper > 0 && unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 &&
                      file_write_descriptor(made[1], "", 1);
    close(made[0]);
    close(made[1]);
    if (helper > 0)
        TEMP_FAILURE_RETRY(waitpid(helper, NULL, 0));
    return done;
}

static bool is_mapped(const char *path)
{
    return *file_read_generated(path) != '\0';
}

/* The child keeps its own user and group, and so loses the namespace's privileges at its exec. */
static bool enter_user_namespace(void)
{
    const char *const user = string_format("%1$u %1$u 1", (unsigned)geteuid());
    const char *const group = string_format("%1$u %1$u 1", (unsigned)getegid());
    return (geteuid() == 0 ? unshare_mapping_all_ids()
                           : unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0) &&
           (is_mapped("/proc/self/uid_map") || write_setting("/proc/self/uid_map", user)) &&
           (is_mapped("/proc/self/gid_map") || (write_setting("/proc/self/setgroups", "deny") &&
                                                write_setting("/proc/self/gid_map", group)));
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
