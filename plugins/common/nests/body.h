/* Writes the jammed path. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_BODY_H
#define MLCC_PLUGINS_COMMON_NESTS_BODY_H

#include "plugins/common/nests/values.h"

/* Writes it for `lane_count` lanes, from the current block on. `trips` has the number of iterations
 * for each loop on the path. A value that is handed over goes to the end of its array in
 * `buffers`, which is indexed by value. Returns the header of the path's last loop. */
code_block body_write(struct writer *writer, unsigned lane_count, const code_value *trips,
                      const code_value *buffers);

#endif
