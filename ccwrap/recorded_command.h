/* With -grecord-gcc-switches or -frecord-gcc-switches, Clang writes its whole command into the
 * object. That must be the user's command, without the plugin's path and mlcc's other options.
 * GCC's plugin hides itself instead. */
#ifndef MLCC_CCWRAP_RECORDED_COMMAND_H
#define MLCC_CCWRAP_RECORDED_COMMAND_H

#include "ccwrap/call.h"

/* Sets `call->last_options` to what makes Clang record the same text as for the user's command.
 * Returns false if the driver does not say what that is. */
bool recorded_command_keep(struct call *call);

/* Ends a command that has mlcc's options so far, from database_entry_begin_own() on. Adds the
 * user's arguments, then `after`, which are mlcc's too, and then `call->last_options`. */
void recorded_command_finish(const struct call *call, const struct strings *after,
                             struct strings *arguments);

#endif
