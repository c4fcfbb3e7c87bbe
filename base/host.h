/* The machine that mlcc is running on. */
#ifndef MLCC_BASE_HOST_H
#define MLCC_BASE_HOST_H

/* Names this machine's kind of processor, as in "x86_64 AuthenticAMD 25 1". */
const char *host_cpu(void);

#endif
