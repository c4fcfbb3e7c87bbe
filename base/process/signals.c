#include "base/process/signals.h"

#include "base/array.h"

#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STANDARD_SIGNALS = 32 };

static const int stop_requests[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static struct sigaction inherited[STANDARD_SIGNALS];
static bool replaced[STANDARD_SIGNALS];
static sigset_t inherited_mask;
static volatile sig_atomic_t interruption;

static void note_interruption(int number)
{
    interruption = number;
}

static void wake_up(int number)
{
    (void)number;
}

static void unblock(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

void signals_handle(int number, void (*handler)(int))
{
    const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
    sigaction(number, &action, replaced[number] ? NULL : &inherited[number]);
    replaced[number] = true;
    if (sigismember(&inherited_mask, number))
        unblock(number);
}

void signals_take(void)
{
    sigprocmask(SIG_SETMASK, NULL, &inherited_mask);
    for (size_t i = 0; i < COUNT_OF(stop_requests); i++) {
        struct sigaction current;
        sigaction(stop_requests[i], NULL, &current);
        if (current.sa_handler != SIG_IGN && !sigismember(&inherited_mask, stop_requests[i]))
            signals_handle(stop_requests[i], note_interruption);
    }
    signals_handle(SIGCHLD, wake_up);
    signals_handle(SIGPIPE, SIG_IGN);
    signals_handle(SIGXFSZ, SIG_IGN);
}

void signals_restore(void)
{
    for (int number = 1; number < STANDARD_SIGNALS; number++)
        if (replaced[number])
            sigaction(number, &inherited[number], NULL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

void signals_forget_interruption(void)
{
    interruption = 0;
}

int signals_interrupted(void)
{
    return interruption;
}

void signals_block_for_wait(sigset_t *previous)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(stop_requests); i++)
        sigaddset(&set, stop_requests[i]);
    sigprocmask(SIG_BLOCK, &set, previous);
}

void signals_die(int number)
{
    setrlimit(RLIMIT_CORE, &(const struct rlimit){0, 0});
    signal(number, SIG_DFL);
    unblock(number);
    raise(number);
    _exit(128 + number);
}
