/* The machine that mlcc is running on. */
#ifndef MLCC_BASE_HOST_H
#define MLCC_BASE_HOST_H

#include <stdbool.h>

/* Names this machine's kind of processor, as in "x86_64 AuthenticAMD 25 1". */
const char *host_cpu(void);

/* Its name among CPU_NAMES, or NULL if it is of a kind that mlcc has no measurements for. */
const char *host_cpu_name(void);

/* The processors that the `cpu` setting can name, spelt as for -mtune. */
#define CPU_NAMES                                                                                  \
    "haswell broadwell skylake skylake-avx512 cascadelake cooperlake icelake-client "              \
    "icelake-server tigerlake alderlake sapphirerapids znver1 znver2 znver3 znver4 znver5"

/* Whether this processor has all the instructions of "x86-64-v2" or "x86-64-v3". */
bool host_supports(const char *level);

#endif
