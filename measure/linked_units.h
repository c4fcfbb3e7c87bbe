/* Finds the sources that a sampled program was built from, also those that got no sample. */
#ifndef MLCC_MEASURE_LINKED_UNITS_H
#define MLCC_MEASURE_LINKED_UNITS_H

#include "measure/hotspots.h"

/* Appends a RECORD_WHOLE_FILE entry to `run` for each such source whose compile is in the feedback
 * store. Its hash is that of the source. Only programs and libraries in which some hotspot has a
 * known build count. */
void linked_units_add(const struct hotspots *hotspots, const struct settings *settings,
                      struct run_record *run);

/* Sets `sources` to the base names of those that a program names itself. Fails if it is not ELF. */
bool linked_units_sources(const char *path, struct strings *sources);

#endif
