/* How integration/intercept/ sends a build's compiles to the wrapper. */
#ifndef MLCC_BASE_INTERCEPT_PROTOCOL_H
#define MLCC_BASE_INTERCEPT_PROTOCOL_H

/* The wrapper's path. The wrapper removes it from the environment, so that its own commands run as
 * they are. */
#define INTERCEPT_VARIABLE "MLCC_INTERCEPT"

/* The wrapper's argv[0] in such a call. The command that was intercepted follows it. */
#define INTERCEPT_NAME "mlcc-intercepted"

#endif
