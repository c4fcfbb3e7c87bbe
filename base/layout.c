#include "base/layout.h"

#include "base/path.h"
#include "base/text.h"

#include <limits.h>
#include <sys/auxv.h>
#include <unistd.h>

static const char *running_program(void)
{
    char path[PATH_MAX];
    const ssize_t length = readlink("/proc/self/exe", path, sizeof path);
    if (length > 0)
        return string_slice(path, (size_t)length);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the kernel hands it over. */
    const char *const resolved = path_resolve((const char *)getauxval(AT_EXECFN));
    return resolved ? resolved : "/usr/" LAYOUT_WRAPPER;
}

char *layout_path(const char *name)
{
    const char *const folder = path_directory(running_program());
    const char *prefix = path_directory(folder);
    if (string_ends(folder, "/libexec/mlcc"))
        prefix = path_directory(prefix);
    return path_join(prefix, name);
}
