/* Looking into GCC's link-time optimisation objects. */
#ifndef MLCC_EXTRACT_LTO_H
#define MLCC_EXTRACT_LTO_H

#include <stdbool.h>

/* Whether the file is such an object, or an archive with one, whose options include `option`. */
bool lto_was_compiled_with(const char *path, const char *option);

#endif
