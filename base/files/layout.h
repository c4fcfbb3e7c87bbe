/* Where mlcc's own files are. They are found from the running program, so an installation can be
 * moved, and the build folder has the same shape. */
#ifndef MLCC_BASE_FILES_LAYOUT_H
#define MLCC_BASE_FILES_LAYOUT_H

#include <stdbool.h>

#define LAYOUT_WRAPPER "bin/mlcc"
#define LAYOUT_CXX_WRAPPER "bin/mlc++"
#define LAYOUT_RETRAIN "bin/mlcc-retrain"
#define LAYOUT_TOOL "libexec/mlcc/mlcc-tool"
#define LAYOUT_PLUGINS "lib/mlcc"
#define LAYOUT_PLUGIN_SUPPORT "lib/mlcc/support.o"
#define LAYOUT_PLUGIN_SOURCES "share/mlcc/plugin"
#define LAYOUT_INTERCEPT "lib/mlcc/intercept.so"
#define LAYOUT_TIMER "lib/mlcc/timer.so"
#define LAYOUT_GCC_PROFILE_RUNTIME "lib/mlcc/libprofile_gcc.a"
#define LAYOUT_CLANG_PROFILE_RUNTIME "lib/mlcc/libprofile_clang.a"
#define LAYOUT_MEMORY_RUNTIME "lib/mlcc/memory"
#define LAYOUT_MEMORY_COUNTER "lib/mlcc/memory_counter.so"
#define LAYOUT_MODEL "share/mlcc/bundled.model"
#define LAYOUT_CORPUS "share/mlcc/corpus"
#define LAYOUT_MEASUREMENTS "share/mlcc/corpus/measurements"

/* Notes where the running program is, and returns whether the kernel told it. Call this before
 * entering a mount namespace: in a chroot, the kernel afterwards gives the path from outside. */
bool layout_locate(void);

/* The absolute path, in the arena, of one of the names above under this installation's prefix. */
char *layout_path(const char *name);

#endif
