/* Tells `mlcc explain`, a profile run and a tune what became of a link, and which files it left out
 * of LTO. */
#ifndef MLCC_CCWRAP_LINK_REPORT_H
#define MLCC_CCWRAP_LINK_REPORT_H

#include "ccwrap/link/link.h"

/* Lets a later link find the unit's build record from its IR, which holds no path of its own. */
void lto_report_compile(struct call *call, const struct unit_setup *setup,
                        const struct embedded_ir *ir);

/* Leaves the link's record in the cache and in `call`. Also updates
 * the notes in the build records of its inputs. */
void link_report(struct call *call, const struct link *link);

#endif
