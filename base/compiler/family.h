#ifndef MLCC_BASE_COMPILER_FAMILY_H
#define MLCC_BASE_COMPILER_FAMILY_H

/* The kinds of compiler that mlcc can apply decisions to. */
enum family { FAMILY_GCC, FAMILY_CLANG, FAMILY_COUNT };

#endif
