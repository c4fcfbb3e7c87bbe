/* The decision for a link's output, and the record of what became of it. */
#ifndef MLCC_CCWRAP_LINK_LINK_DECISION_H
#define MLCC_CCWRAP_LINK_LINK_DECISION_H

#include "ccwrap/call.h"
#include "ccwrap/link/link_inputs.h"

struct link_decision {
    const char *output;       /* absolute */
    struct decision decision; /* its `unit` is that path from the project's root */
    const char *note;         /* the reason, for a person */
};

/* For a link with objects that were compiled for LTO. It gets LTO, unless the plan's line for its
 * output says otherwise. */
struct link_decision link_decide(const struct call *call, const char *output);

/* Leaves the link's record in the cache, for `mlcc explain`. `done` says that the output has the
 * decision. */
void link_record_result(struct call *call, const struct link_decision *decided,
                        const struct link_inputs *inputs, bool done);

#endif
