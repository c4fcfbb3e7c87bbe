/* Recognises the options with which the user lets the compiler change floating-point results. */
#ifndef MLCC_BASE_COMPILER_FAST_MATH_H
#define MLCC_BASE_COMPILER_FAST_MATH_H

#include "base/compiler/command.h"

/* Whether the command has -ffast-math or one of its parts, and no later option takes that back. */
bool command_has_fast_math(const struct command *command);

#endif
