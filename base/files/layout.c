#include "base/files/layout.h"

#include "base/files/path.h"
#include "base/text.h"

#include <limits.h>
#include <sys/auxv.h>
#include <unistd.h>

static char program[PATH_MAX];

bool layout_locate(void)
{
    return *program || readlink("/proc/self/exe", program, sizeof program - 1) > 0;
}

static const char *running_program(void)
{
    if (layout_locate())
        return program;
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
