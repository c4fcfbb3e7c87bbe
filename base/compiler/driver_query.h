/* Asks a compiler's driver, with -###, what it would tell the compiler proper. */
#ifndef MLCC_BASE_COMPILER_DRIVER_QUERY_H
#define MLCC_BASE_COMPILER_DRIVER_QUERY_H

#include "base/compiler/command.h"
#include "base/compiler/compiler.h"

/* Returns the first command that the driver would run to compile C or C++, or an empty list. */
struct strings driver_query_compile(const struct compiler *compiler,
                                    const struct strings *arguments);

/* Finds the options about code that the command's `driver_setup` adds, and reads `command` again as
 * if the user had given them. Returns what command_read() does. */
enum reason driver_query_add_options(const struct compiler *compiler,
                                     const struct strings *arguments, struct command *command);

#endif
