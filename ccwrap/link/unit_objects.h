/* Makes the objects of a call's sources ready for the link's decision. */
#ifndef MLCC_CCWRAP_LINK_UNIT_OBJECTS_H
#define MLCC_CCWRAP_LINK_UNIT_OBJECTS_H

#include "ccwrap/call.h"
#include "ccwrap/link/link_command.h"

/* Whether the object needs more than its compile gave it. */
bool unit_object_is_unfinished(const struct unit *unit);
/* Adds the unit's IR, or the mark for trimming, to the copy of its object at `path`. */
bool unit_object_finish(struct call *call, const struct unit *unit, const char *path);

/* A call that compiles and links has left no objects. This makes them again in `folder`, and puts
 * them into `command` in place of the sources. */
bool unit_objects_replace_sources(struct call *call, const char *folder,
                                  struct link_command *command);

bool object_has_embedded_ir(struct bytes object);
/* Whether it was compiled for size, and so that its unused parts can be dropped. */
bool object_is_marked_for_trimming(struct bytes object);

#endif
