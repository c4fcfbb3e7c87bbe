/* Repeats the user's link in the scratch folder: to see what it loads, and then with its decision.
 */
#ifndef MLCC_CCWRAP_LINK_RELINK_H
#define MLCC_CCWRAP_LINK_RELINK_H

#include "ccwrap/link/link.h"

/* Fills in what kind of output the link has, and its inputs. False if the link fails this time. */
bool relink_examine(struct call *call, struct link *link);

/* Links with as much of the decision as passes the checks, and takes the rest out of the decision.
 * Returns the path of the result, or NULL if the plain one is to stay. The inputs get the reasons
 * for leaving some of them out of LTO. */
const char *relink(struct call *call, struct link *link);

#endif
