// The plugin's end of predict/protocol.h.
#ifndef MLCC_INTEGRATION_GCC_EXCHANGE_H
#define MLCC_INTEGRATION_GCC_EXCHANGE_H

#include "integration/gcc/gcc.h"

// Loads the job. Fails unless it is the one with this tag.
bool job_open(const char *tag);
// Picks the decisions for the source being compiled, and starts its report. May be repeated.
void job_select_unit(const char *source);
bool job_observes();
// The options for the whole unit, and the path of its profile. Either may be null.
const char *job_file_options();
const char *job_profile();
// The options decided for a function or the one that it is a clone of, or null.
const char *job_options_for(tree function);

// `values` is null unless the job observes.
void report_function(tree function, const char *applied, const char *note, const features *values);
void report_send();

#endif
