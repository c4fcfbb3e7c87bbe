/* Learning about a unit by running the compiler on it. */
#ifndef MLCC_CCWRAP_ANALYSE_H
#define MLCC_CCWRAP_ANALYSE_H

#include "ccwrap/call.h"

#define NOTE_NO_CODE "it is inlined or unused, so it has no code of its own"

/* Preprocesses the unit, and gives it a function record with source features for each function. */
enum reason unit_read_source(struct call *call, struct unit *unit);

/* Compiles the unit as the user asked, and adds the ELF and IR features to its records. Where it
 * can, it runs the user's own command, whose outputs can then stand if nothing is to change. */
enum reason unit_probe(struct call *call, struct unit *unit);

/* Whether the command lets the compiler round floating-point results in more than one way. */
bool call_has_loose_float(struct call *call);

/* The record of the unit's function called `name`, or NULL. */
struct function_record *unit_function(const struct unit *unit, const char *name);

#endif
