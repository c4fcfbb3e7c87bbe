/* Linked into every instrumented program and library. A compiler's own runtime writes the counts
 * only at exit(). This writes them also before _exit(), an exec, and death by a signal that asks a
 * program to stop. The link redirects the program's calls here with --wrap; see
 * base/trial_protocol.h. */
#include "base/trial_protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))
/* Weak, since the program may wrap the same function itself. */
#define WRAPPER __attribute__((weak, visibility("hidden")))

// NOLINTBEGIN(bugprone-reserved-identifier): the compilers and the linker chose these names
#ifdef FOR_CLANG
HIDDEN int __llvm_profile_write_file(void);
HIDDEN void __llvm_profile_reset_counters(void);
HIDDEN void __llvm_profile_set_filename(const char *pattern);
#define write_counts __llvm_profile_write_file
#define reset_counts __llvm_profile_reset_counters
#else
HIDDEN void __gcov_dump(void);
HIDDEN void __gcov_reset(void);
#define write_counts __gcov_dump
#define reset_counts __gcov_reset
#endif

int __real_execve(const char *path, char *const arguments[], char *const environment[]);
int __real_execvpe(const char *name, char *const arguments[], char *const environment[]);
int __real_sigaction(int number, const struct sigaction *action, struct sigaction *old);
sighandler_t __real_signal(int number, sighandler_t handler);
int __real_raise(int number);
int __real_daemon(int keeps_folder, int keeps_streams);
extern char __libc_single_threaded __attribute__((weak)); /* since glibc 2.32 */

static const int stop_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
static bool finished;
static char log_path[4096];

/* The absolute path of the folder that the user has named for the counts, or "". */
static char users_folder[4096];

static void find_users_folder(void)
{
    const char *const named = getenv(COUNTS_FOLDER_VARIABLE);
    char current[2048] = "";
    if (named && *named && (*named == '/' || getcwd(current, sizeof current)))
        snprintf(users_folder, sizeof users_folder, "%s/%s", current, named);
}

/* Call just before the counts are written, since a program may have replaced its environment. */
static void use_users_folder(void)
{
    if (!*users_folder)
        return;
#ifdef FOR_CLANG
    static char pattern[sizeof users_folder + 32];
    if (*pattern)
        return;
    snprintf(pattern, sizeof pattern, "%s/default_%%m.profraw", users_folder);
    __llvm_profile_set_filename(pattern);
#else
    setenv("GCOV_PREFIX", users_folder, 1);
    setenv("GCOV_PREFIX_STRIP", "1000", 1);
#endif
}

static void log_event(char event)
{
    char line[300];
    const int length = snprintf(line, sizeof line, "%c%d %.200s\n", event, getpid(),
                                program_invocation_short_name);
    const int fd = open(log_path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return;
    (void)!write(fd, line, (size_t)length);
    close(fd);
}

static void log_saved(void)
{
    log_event(&__libc_single_threaded && !__libc_single_threaded ? TRIAL_PROCESS_SAVED_THREADS
                                                                 : TRIAL_PROCESS_SAVED);
}

/* The counts are added to those on disk and then cleared, so the process can go on. */
HIDDEN __attribute__((used)) void mlcc_save_module(void)
{
    if (finished)
        return;
    use_users_folder();
    write_counts();
    reset_counts();
}

/* Each program and library has counters of its own, and a version script can hide any symbol. So
 * they find each other's mlcc_save_module() by this note, which holds the distance to it. */
static const struct {
    ElfW(Nhdr) header;
    char name[8];
} note_start = {{.n_namesz = 5, .n_descsz = 4, .n_type = 1}, "mlcc"};
__asm__(".pushsection .note.mlcc, \"a\", %note\n"
        ".balign 4\n"
        ".long 5, 4, 1\n"
        ".asciz \"mlcc\"\n"
        ".balign 4\n"
        ".long mlcc_save_module - .\n"
        ".popsection");

static int save_loaded_module(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (const ElfW(Phdr) *it = module->dlpi_phdr; it < module->dlpi_phdr + module->dlpi_phnum;
         it++) {
        // NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers
        const char *const note = it->p_type == PT_NOTE
                                     ? memmem((const void *)(module->dlpi_addr + it->p_vaddr),
                                              it->p_memsz, &note_start, sizeof note_start)
                                     : NULL;
        if (!note)
            continue;
        int32_t distance;
        memcpy(&distance, note + sizeof note_start, sizeof distance);
        ((void (*)(void))(uintptr_t)(note + sizeof note_start + distance))();
        // NOLINTEND(performance-no-int-to-ptr)
    }
    return 0;
}

static void save_process(void)
{
    const int earlier_error = errno;
    dl_iterate_phdr(save_loaded_module, NULL);
    log_saved();
    errno = earlier_error;
}

/* Writing the counts is not safe in a handler, as the signal may have come inside malloc(). The
 * process is about to die in any case, and the alarm makes sure that it does. */
static void save_and_die(int number)
{
    enum { MOST_SECONDS = 20 };
    __real_signal(SIGALRM, SIG_DFL);
    alarm(MOST_SECONDS);
    save_process();
    __real_signal(number, SIG_DFL);
    __real_raise(number);
}

static bool is_stop_signal(int number)
{
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++)
        if (stop_signals[i] == number)
            return true;
    return false;
}

static void replace_handler(int number, sighandler_t from, sighandler_t to)
{
    struct sigaction action;
    if (!is_stop_signal(number) || __real_sigaction(number, NULL, &action) != 0 ||
        action.sa_handler != from)
        return;
    action = (struct sigaction){.sa_handler = to};
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGALRM);
    __real_sigaction(number, &action, NULL);
}

/* The parent writes what was counted before the fork. */
static void start_child(void)
{
    reset_counts();
    log_event(TRIAL_PROCESS_STARTED);
}

__attribute__((constructor(101))) static void start(void)
{
    const char *const folder = getenv(TRIAL_OWNER_VARIABLE);
    if (folder)
        snprintf(log_path, sizeof log_path, "%s/" TRIAL_PROCESSES, folder);
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++)
        replace_handler(stop_signals[i], SIG_DFL, save_and_die);
    find_users_folder();
#ifdef FOR_CLANG
    use_users_folder(); /* its runtime writes before any destructor runs */
#endif
    pthread_atfork(NULL, NULL, start_child);
    log_event(TRIAL_PROCESS_STARTED);
}

/* The compiler's runtime writes the counts itself. A library may be about to be unloaded. */
__attribute__((destructor(101))) static void finish(void)
{
    finished = true;
    use_users_folder();
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++)
        replace_handler(stop_signals[i], save_and_die, SIG_DFL);
    log_saved();
}

/* To the program, save_and_die() is the default action. */
WRAPPER int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    const int result = __real_sigaction(number, action, old);
    if (result == 0 && old && old->sa_handler == save_and_die)
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    if (result == 0)
        replace_handler(number, SIG_DFL, save_and_die);
    return result;
}

WRAPPER sighandler_t __wrap_signal(int number, sighandler_t handler)
{
    const sighandler_t old = __real_signal(number, handler);
    replace_handler(number, SIG_DFL, save_and_die);
    return old == save_and_die ? SIG_DFL : old;
}

/* With SA_RESETHAND, the kernel has put the default action back. */
WRAPPER int __wrap_raise(int number)
{
    replace_handler(number, SIG_DFL, save_and_die);
    return __real_raise(number);
}

/* It imports no _exit(), for the reason in library_exit.c. */
static _Noreturn void save_and_exit(int status)
{
    save_process();
    for (;;)
        syscall(SYS_exit_group, status);
}

WRAPPER _Noreturn void __wrap__exit(int status)
{
    save_and_exit(status);
}

WRAPPER _Noreturn void __wrap__Exit(int status)
{
    save_and_exit(status);
}

/* The parent ends by an _exit() inside the C library. */
WRAPPER int __wrap_daemon(int keeps_folder, int keeps_streams)
{
    save_process();
    return __real_daemon(keeps_folder, keeps_streams);
}

WRAPPER int __wrap_execve(const char *path, char *const arguments[], char *const environment[])
{
    save_process();
    return __real_execve(path, arguments, environment);
}

WRAPPER int __wrap_execvpe(const char *name, char *const arguments[], char *const environment[])
{
    save_process();
    return __real_execvpe(name, arguments, environment);
}

WRAPPER int __wrap_execv(const char *path, char *const arguments[])
{
    return __wrap_execve(path, arguments, environ);
}

WRAPPER int __wrap_execvp(const char *name, char *const arguments[])
{
    return __wrap_execvpe(name, arguments, environ);
}

enum exec_kind { EXEC_PATH, EXEC_SEARCH, EXEC_WITH_ENVIRONMENT };

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it loses a va_list that is passed on
static int exec_list(enum exec_kind kind, const char *path, char *first, va_list rest)
{
    va_list copy;
    va_copy(copy, rest);
    size_t count = 1;
    for (const char *word = first; word; word = va_arg(copy, char *))
        count++;
    va_end(copy);
    char *arguments[count];
    for (size_t i = 0; i < count; i++)
        arguments[i] = i == 0 ? first : va_arg(rest, char *);
    if (kind == EXEC_SEARCH)
        return __wrap_execvp(path, arguments);
    return __wrap_execve(path, arguments, kind == EXEC_PATH ? environ : va_arg(rest, char **));
}
// NOLINTEND(clang-analyzer-valist.Uninitialized)

#define WRAP_EXEC_LIST(name, kind)                                                                 \
    WRAPPER int __wrap_##name(const char *path, char *first, ...)                                  \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        const int result = exec_list(kind, path, first, rest);                                     \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

WRAP_EXEC_LIST(execl, EXEC_PATH)
WRAP_EXEC_LIST(execlp, EXEC_SEARCH)
WRAP_EXEC_LIST(execle, EXEC_WITH_ENVIRONMENT)
// NOLINTEND(bugprone-reserved-identifier)
