/* Looking into link-time optimisation objects. */
#ifndef MLCC_EXTRACT_LTO_H
#define MLCC_EXTRACT_LTO_H

enum lto_kind { LTO_NONE, LTO_GCC, LTO_LLVM };

/* The kind of such an object, or of the first in an archive. One of GCC's counts only if `option`
 * is among those that it was compiled with; Clang records none. */
enum lto_kind lto_kind_of(const char *path, const char *option);

#endif
