/* With -MJ or -gen-cdb-fragment-path, Clang's driver writes its whole command as an entry for
 * compile_commands.json. That must be the user's command. So mlcc puts its own options between two
 * that Clang ignores, and afterwards cuts those parts out of the entry. */
#ifndef MLCC_CCWRAP_DATABASE_ENTRY_H
#define MLCC_CCWRAP_DATABASE_ENTRY_H

#include "ccwrap/call.h"

/* Call before and after adding options of mlcc's own to a command that has the user's too. */
void database_entry_begin_own(const struct call *call, struct strings *arguments);
void database_entry_end_own(const struct call *call, struct strings *arguments);

/* Cuts them out of the entries that the call has written. */
void database_entry_restore(const struct call *call);

#endif
