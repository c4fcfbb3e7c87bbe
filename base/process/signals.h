/* The signal state that mlcc needs while it works, and the way back to the one it inherited. */
#ifndef MLCC_BASE_PROCESS_SIGNALS_H
#define MLCC_BASE_PROCESS_SIGNALS_H

#include <signal.h>

/* Installs mlcc's handlers. Call it once, at the start of main(). Afterwards a request to stop is
 * only noted for signals_interrupted(), a broken pipe or a file size limit is an ordinary error,
 * and children can be waited for even if SIGCHLD was ignored. */
void signals_take(void);

/* Installs `handler` on a separate stack, remembering what it replaces. */
void signals_handle(int number, void (*handler)(int));

/* Restores the inherited dispositions and mask, before an exec. */
void signals_restore(void);

/* The signal that asked this process to stop, or 0. */
int signals_interrupted(void);

/* Forgets that request, for a caller that has dealt with it. */
void signals_forget_interruption(void);

/* Blocks the signals that end a wait and stores the previous mask, to be given to ppoll(). */
void signals_block_for_wait(sigset_t *previous);

/* Ends this process by the given signal, without a core dump. */
_Noreturn void signals_die(int number);

#endif
