/* A library that is preloaded into a build. When the build starts a compiler by its full path, or
 * behind ccache, the library starts mlcc with that command instead. So a configured tree needs no
 * change. Compilers that are looked up on PATH need only links; see
 * measure/workspace/interception.h. */
#include "base/compiler/name.h"
#include "base/intercept_protocol.h"

#include <dlfcn.h>
#include <spawn.h>
#include <unistd.h>

typedef int exec_function(const char *, char *const[], char *const[]);
typedef int spawn_function(pid_t *, const char *, const posix_spawn_file_actions_t *,
                           const posix_spawnattr_t *, char *const[], char *const[]);

static exec_function *real_execve, *real_execvpe;
static spawn_function *real_spawn, *real_spawnp;

/* dlsym() is not safe after a fork. Another library's constructor may start a program before this
 * runs. */
__attribute__((constructor)) static void find_real_functions(void)
{
    if (real_spawnp)
        return;
    real_execve = (exec_function *)dlsym(RTLD_NEXT, "execve");
    real_execvpe = (exec_function *)dlsym(RTLD_NEXT, "execvpe");
    real_spawn = (spawn_function *)dlsym(RTLD_NEXT, "posix_spawn");
    real_spawnp = (spawn_function *)dlsym(RTLD_NEXT, "posix_spawnp");
}

static size_t length_of(char *const *list)
{
    size_t length = 0;
    while (list && list[length])
        length++;
    return length;
}

static bool is_cached_compile(const char *path, char *const *arguments)
{
    const char *const slash = strrchr(path, '/');
    const char *const name = slash ? slash + 1 : path;
    return (strcmp(name, "ccache") == 0 || strcmp(name, "sccache") == 0) &&
           length_of(arguments) > 1 && compiler_name_is_known(arguments[1]);
}

/* Returns the wrapper's path if the command is to go to it, and then fills in `wrapped`, which has
 * room for two more entries than there are arguments. A program may try each folder of PATH in
 * turn, so a file that is missing is left to fail. */
static const char *wrap(const char *path, char *const *arguments, char *const *environment,
                        const char **wrapped)
{
    static const char prefix[] = INTERCEPT_VARIABLE "=";
    find_real_functions();
    const bool absolute = *path == '/';
    if (length_of(arguments) == 0 || (absolute && access(path, X_OK) != 0) ||
        !((absolute && compiler_name_is_known(path)) || is_cached_compile(path, arguments)))
        return NULL;
    wrapped[0] = INTERCEPT_NAME;
    wrapped[1] = path;
    memcpy(wrapped + 2, arguments + 1, length_of(arguments) * sizeof *wrapped);
    for (; environment && *environment; environment++)
        if (strncmp(*environment, prefix, sizeof prefix - 1) == 0)
            return *environment + sizeof prefix - 1;
    return NULL;
}

static int exec_with(exec_function *const *real, const char *path, char *const *arguments,
                     char *const *environment)
{
    const char *wrapped[length_of(arguments) + 2];
    const char *const wrapper = wrap(path, arguments, environment, wrapped);
    return wrapper ? real_execve(wrapper, (char *const *)wrapped, environment)
                   : (*real)(path, arguments, environment);
}

static int spawn_with(spawn_function *const *real, pid_t *pid, const char *path,
                      const posix_spawn_file_actions_t *actions,
                      const posix_spawnattr_t *attributes, char *const *arguments,
                      char *const *environment)
{
    const char *wrapped[length_of(arguments) + 2];
    const char *const wrapper = wrap(path, arguments, environment, wrapped);
    return (*real)(pid, wrapper ? wrapper : path, actions, attributes,
                   wrapper ? (char *const *)wrapped : arguments, environment);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int execve(const char *path, char *const arguments[], char *const environment[])
{
    return exec_with(&real_execve, path, arguments, environment);
}

int execv(const char *path, char *const arguments[])
{
    return exec_with(&real_execve, path, arguments, environ);
}

int execvpe(const char *name, char *const arguments[], char *const environment[])
{
    return exec_with(&real_execvpe, name, arguments, environment);
}

int execvp(const char *name, char *const arguments[])
{
    return exec_with(&real_execvpe, name, arguments, environ);
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[],
                char *const environment[])
{
    return spawn_with(&real_spawn, pid, path, actions, attributes, arguments, environment);
}

int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[],
                 char *const environment[])
{
    return spawn_with(&real_spawnp, pid, name, actions, attributes, arguments, environment);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
