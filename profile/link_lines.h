/* The plan's lines for links, from what a run showed of each program's memory. */
#ifndef MLCC_PROFILE_LINK_LINES_H
#define MLCC_PROFILE_LINK_LINES_H

#include "base/consent.h"
#include "measure/run/memory_counter.h"
#include "predict/plan/plan.h"

struct link_evidence {
    struct programs_memory programs; /* only those that the build made */
    const char *driver;              /* the compiler's path */
    struct strings *warnings;        /* the caller's list, which is added to */
};

/* Adds a tuned line for each program whose run shows a gain from what `consent` allows, unless the
 * plan has one. */
void link_lines_add(struct plan *plan, const struct link_evidence *evidence,
                    const struct consent *consent);

/* Fills in the plan's `libraries`, for the allocators that its lines name. */
void link_lines_name_libraries(struct plan *plan, const char *driver);

/* A sentence about an allocator that the plan names, or that `consent` would prefer, and that the
 * compiler lacks; or NULL. `driver` may be NULL for the default compiler. */
const char *link_lines_missing_allocator(const struct plan *plan, const struct consent *consent,
                                         const char *driver);

/* If `consent` lacks something that would clearly pay for one of the programs, a sentence that says
 * so; or else NULL. `how` goes before the list of words, as in "--allow ". */
const char *link_advice(const struct programs_memory *programs, const struct consent *consent,
                        const char *how);

#endif
