/* What running a server needs to know of networks. */
#ifndef MLCC_MEASURE_RUN_NETWORK_NAMESPACE_H
#define MLCC_MEASURE_RUN_NETWORK_NAMESPACE_H

#include <stdbool.h>
#include <sys/types.h>

/* Makes a network namespace that has only loopback, where every port is free. Returns its
 * descriptor, which the caller closes, or 0 if this process may not make one. */
int network_make_private(void);

/* Whether the process, or one below it, waits for clients on a TCP, UDP or Unix socket. A UDP
 * socket with a port that the kernel could have chosen may only be for sending, and counts only
 * with `any_port`. */
bool network_is_listening(pid_t root, bool any_port);

#endif
