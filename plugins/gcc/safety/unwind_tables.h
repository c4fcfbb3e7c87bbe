// Keeps GCC's faults in unwind tables for x86 out of the functions that mlcc changes. Other
// inlining or options would bring them to functions that the plain build has right.
#ifndef MLCC_PLUGINS_GCC_SAFETY_UNWIND_TABLES_H
#define MLCC_PLUGINS_GCC_SAFETY_UNWIND_TABLES_H

#include "plugins/gcc/gcc.h"

// `applied` is where the plugin keeps the current function's decision.
void unwind_tables_register(const char *plugin_name, const choices *applied);

// Call when a function's passes begin. `may_rename` says that mlcc may have turned on register
// renaming.
void unwind_tables_begin(bool may_rename);

#endif
