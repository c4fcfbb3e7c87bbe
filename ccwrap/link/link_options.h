/* What a link's decision adds to its command, other than for LTO; and whether the result is sound.
 */
#ifndef MLCC_CCWRAP_LINK_LINK_OPTIONS_H
#define MLCC_CCWRAP_LINK_LINK_OPTIONS_H

#include "ccwrap/link/link.h"

/* The compiler's arguments that go before the user's. Files that they name are written to the
 * link's folder. */
struct strings link_options_for(const struct link *link);

/* Why `linked`, the result of a link with those, must not be used; or NULL. */
const char *link_options_check(const struct link *link, const struct dynamic_interface *linked);

#endif
