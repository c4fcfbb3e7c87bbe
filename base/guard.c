#include "base/guard.h"

#include "base/arena.h"
#include "base/signals.h"

#include <setjmp.h>
#include <stdbool.h>
#include <time.h>

/* SIGALRM is left to whoever started this process with an alarm pending. */
#define DEADLINE_SIGNAL SIGVTALRM

static sigjmp_buf *volatile innermost;
static timer_t timer;
static bool have_timer;

static void leave(int number)
{
    if (innermost)
        siglongjmp(*innermost, number == DEADLINE_SIGNAL ? GUARD_TIMED_OUT : GUARD_CRASHED);
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handlers(void)
{
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, DEADLINE_SIGNAL};
    static char stack[1 << 16];
    static bool installed;
    if (installed)
        return;
    installed = true;
    sigaltstack(&(const stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        signals_handle(numbers[i], leave);
}

static void set_deadline(unsigned milliseconds)
{
    if (!have_timer) {
        struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = DEADLINE_SIGNAL};
        have_timer = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
    }
    const struct itimerspec when = {
        .it_value = {milliseconds / 1000, (long)(milliseconds % 1000) * 1000000}};
    if (have_timer)
        timer_settime(timer, 0, &when, NULL);
}

enum guard_outcome guard_run(void (*work)(void *), void *context, unsigned milliseconds)
{
    sigjmp_buf *const outer = innermost;
    sigjmp_buf here;
    volatile enum guard_outcome outcome = GUARD_FINISHED;
    install_handlers();
    switch (sigsetjmp(here, 1)) {
    case 0:
        innermost = &here;
        if (milliseconds > 0)
            set_deadline(milliseconds);
        work(context);
        break;
    case GUARD_TIMED_OUT:
        outcome = GUARD_TIMED_OUT;
        break;
    case GUARD_ABANDONED:
        outcome = GUARD_ABANDONED;
        break;
    default:
        outcome = GUARD_CRASHED;
    }
    if (milliseconds > 0)
        set_deadline(0);
    innermost = outer;
    return outcome;
}

void guard_abandon(void)
{
    if (innermost)
        siglongjmp(*innermost, GUARD_ABANDONED);
}
