/* A library that is preloaded into a build. When the build starts a compiler, also by its full
 * path or behind ccache, the library starts mlcc with that command instead. So a configured tree
 * needs no change. See measure/workspace/interception.h. */
#include "base/compiler/name.h"
#include "base/intercept_protocol.h"
#include "integration/intercept/environment.h"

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

static bool is_cached_compile(const char *path, char *const *arguments)
{
    const char *const slash = strrchr(path, '/');
    const char *const name = slash ? slash + 1 : path;
    return (strcmp(name, "ccache") == 0 || strcmp(name, "sccache") == 0) &&
           length_of(arguments) > 1 && compiler_name_is_known(arguments[1]);
}

static bool is_on_search_path(const char *name)
{
    const char *const given = environment_get(environ, "PATH");
    for (const char *rest = given ? given : "/bin:/usr/bin"; *rest; rest += *rest == ':') {
        const size_t length = strcspn(rest, ":");
        char path[length + strlen(name) + 2];
        stpcpy(stpcpy(mempcpy(path, rest, length), "/"), name);
        if (access(path, X_OK) == 0)
            return true;
        rest += length;
    }
    return false;
}

/* A program may try each folder of PATH in turn, so a file that is missing is left to fail. */
static bool is_compile(const char *path, bool searches, char *const *arguments)
{
    if (length_of(arguments) == 0 ||
        (!compiler_name_is_known(path) && !is_cached_compile(path, arguments)))
        return false;
    return *path == '/' ? access(path, X_OK) == 0
                        : searches && !strchr(path, '/') && is_on_search_path(path);
}

/* A call of one of libc's functions. It is an exec unless `spawn` is set. */
struct start {
    const char *path;
    char *const *arguments, *const *environment;
    bool searches; /* it looks for a bare name on PATH */
    bool spawn;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

static int start_program(struct start call)
{
    find_real_functions();
    char *entries[environment_entries_needed(call.environment)];
    char bytes[environment_bytes_needed(call.environment)];
    const char *wrapped[length_of(call.arguments) + 2];
    call.environment = environment_restore(call.environment, entries, bytes);
    const char *const wrapper = environment_get(call.environment, INTERCEPT_VARIABLE);
    if (wrapper && *wrapper && is_compile(call.path, call.searches, call.arguments)) {
        wrapped[0] = INTERCEPT_NAME;
        wrapped[1] = call.path;
        memcpy(wrapped + 2, call.arguments + 1, length_of(call.arguments) * sizeof *wrapped);
        call.path = wrapper;
        call.arguments = (char *const *)wrapped;
    }
    if (!call.spawn)
        return (call.searches ? real_execvpe : real_execve)(call.path, call.arguments,
                                                            call.environment);
    return (call.searches ? real_spawnp : real_spawn)(
        call.pid, call.path, call.actions, call.attributes, call.arguments, call.environment);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
int execve(const char *path, char *const arguments[], char *const environment[])
{
    return start_program((struct start){path, arguments, environment, .searches = false});
}

int execv(const char *path, char *const arguments[])
{
    return execve(path, arguments, environ);
}

int execvpe(const char *name, char *const arguments[], char *const environment[])
{
    return start_program((struct start){name, arguments, environment, .searches = true});
}

int execvp(const char *name, char *const arguments[])
{
    return execvpe(name, arguments, environ);
}

int posix_spawn(pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[],
                char *const environment[])
{
    return start_program(
        (struct start){path, arguments, environment, false, true, pid, actions, attributes});
}

int posix_spawnp(pid_t *pid, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const arguments[],
                 char *const environment[])
{
    return start_program(
        (struct start){name, arguments, environment, true, true, pid, actions, attributes});
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
