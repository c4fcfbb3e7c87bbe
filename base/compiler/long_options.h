/* Most options of GCC's driver also have a long spelling, such as --define-macro=X for -DX, and
 * Clang takes many of them. The rest of mlcc knows only the short ones. */
#ifndef MLCC_BASE_COMPILER_LONG_OPTIONS_H
#define MLCC_BASE_COMPILER_LONG_OPTIONS_H

#include "base/text.h"

/* Returns the words of a command with the long spellings replaced. GCC reads any other --NAME as
 * -fNAME, and so does this. `gcc_only` is then set to that word, as Clang gives it another meaning
 * or none. */
struct strings long_options_shorten(const struct strings *words, const char **gcc_only);

#endif
