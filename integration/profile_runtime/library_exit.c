/* GCC's runtime calls exit(), and a build may check that its library does not import that, as
 * PostgreSQL's does. So an instrumented library is linked with --wrap=exit. */
#include <dlfcn.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker chose this name
__attribute__((weak, visibility("hidden"))) void __wrap_exit(int status)
{
    const union {
        void *address;
        void (*function)(int);
    } real = {dlsym(RTLD_DEFAULT, "exit")};
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses the value in the union
    real.function(status);
}
