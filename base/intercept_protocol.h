/* How integration/intercept/ sends a build's compiles to the wrapper. */
#ifndef MLCC_BASE_INTERCEPT_PROTOCOL_H
#define MLCC_BASE_INTERCEPT_PROTOCOL_H

/* The wrapper's path. The wrapper empties it, so that its own commands run as they are. If it is
 * missing, a build tool has cleared the environment. */
#define INTERCEPT_VARIABLE "MLCC_INTERCEPT"

/* The library then puts back itself and the variables that start with this. */
#define INTERCEPT_KEPT_PREFIX "MLCC_"

/* With this in front, each of these variables is kept for the wrapper alone, which needs them to
 * find its settings and its stores. */
#define INTERCEPT_COPY_PREFIX INTERCEPT_KEPT_PREFIX "INTERCEPT_"
#define INTERCEPT_COPIED "HOME XDG_CACHE_HOME XDG_CONFIG_HOME XDG_STATE_HOME"

/* The wrapper's argv[0] in such a call. The command that was intercepted follows it. */
#define INTERCEPT_NAME "mlcc-intercepted"

#endif
