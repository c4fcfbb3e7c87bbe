/* Has the assembler keep jumps clear of 32-byte boundaries, for a processor that needs it; see
 * predict/rules/cpu.h. */
#ifndef MLCC_CCWRAP_DECIDE_BRANCH_PADDING_H
#define MLCC_CCWRAP_DECIDE_BRANCH_PADDING_H

#include "ccwrap/call.h"

/* Sets `analysis->file.pads_branches`, or says in the unit's note why it may not. */
void branch_padding_decide(const struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis);

/* The option for the compiler's command line, or NULL. It reaches every source of the call, so all
 * must have asked for it. */
const char *branch_padding_option(const struct call *call);

#endif
