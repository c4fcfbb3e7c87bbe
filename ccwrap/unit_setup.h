/* Setting up the call's units: their projects, their settings and their keys. */
#ifndef MLCC_CCWRAP_UNIT_SETUP_H
#define MLCC_CCWRAP_UNIT_SETUP_H

#include "ccwrap/call.h"

/* Creates `call->units`, one for each source, and fills in their setups except for the keys. Needs
 * no toolchain yet. Returns a reason if there is trouble or if every unit is to be skipped, and
 * otherwise REASON_NONE. */
enum reason units_prepare(struct call *call);

/* Sets `setup->key` and the hashes of the options and settings. Call after toolchain_find(). The
 * key covers all that a decision depends on except the text of the source and its headers, which
 * the unit's cache entry lists. Without the plugin, this also lowers a thorough effort to
 * standard. */
void unit_make_key(const struct call *call, struct unit_setup *setup);

/* The processor that the unit is tuned for. Needs the toolchain. */
struct cpu unit_choose_cpu(const struct call *call, const struct unit_setup *setup,
                           bool tuned_plan);

#endif
