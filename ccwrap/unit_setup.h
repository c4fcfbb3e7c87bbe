/* Setting up the call's units: their projects, their settings and their keys. */
#ifndef MLCC_CCWRAP_UNIT_SETUP_H
#define MLCC_CCWRAP_UNIT_SETUP_H

#include "ccwrap/call.h"

/* Needs no compiler yet. Gives a reason if there is trouble, or if every unit is to be skipped. */
enum reason units_prepare(struct call *call);

/* Needs the toolchain. The key covers all that a decision depends on but the text of the source and
 * its headers, which the unit's cache entry lists. */
void unit_make_key(const struct call *call, struct unit_setup *setup);

#endif
