/* Samples where a process and its children spend their CPU time, with perf_event_open on the
 * software clock: it needs no hardware counters, and no privilege for one's own processes. */
#ifndef MLCC_MEASURE_RUN_SAMPLER_H
#define MLCC_MEASURE_RUN_SAMPLER_H

#include "measure/run/samples.h"

#include <stdbool.h>
#include <sys/types.h>

struct sampler;

/* The CPU time between samples: about 8 and 19 kHz, and no divisors of a scheduler tick. */
enum { SAMPLER_PERIOD_NS = 123000, SAMPLER_FINE_PERIOD_NS = 53000 };

/* Whether the kernel lets this process sample. */
bool sampler_is_allowed(void);
/* Samples on the cores that `pid` may use, from its next exec. NULL if the kernel refuses. */
struct sampler *sampler_open(pid_t pid, bool fine);
/* Empties the kernel's buffers, which hold half a second or more. */
void sampler_drain(struct sampler *sampler);
/* Forgets the samples so far. */
void sampler_discard(struct sampler *sampler);

/* Stops sampling, and returns all the samples, in the arena. */
struct samples sampler_close(struct sampler *sampler);

#endif
