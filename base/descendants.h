#ifndef MLCC_BASE_DESCENDANTS_H
#define MLCC_BASE_DESCENDANTS_H

#include <sys/types.h>

/* Signals our own child `root` and every process below it. GCC's driver does not pass signals on,
 * and a separate process group would hide the compiler from the terminal's job control. */
void descendants_signal(pid_t root, int number);

#endif
