/* Finds a function in the profile that the job names, and reports what became of it. A function is
 * known by its symbol. Its file only decides between functions with the same symbol, so it may
 * move. The files are read at the first call. */
#ifndef MLCC_PLUGINS_COMMON_COUNTS_H
#define MLCC_PLUGINS_COMMON_COUNTS_H

#include "plugins/common/anchors.h"
#include "predict/profile_format/profile_line.h"

#define SHAPE_FORMAT "%08x"

struct counted_function {
    const char *symbol;
    const char *file; /* that defines it, as the compiler spells the path */
    uint64_t shape;   /* of its control flow and its conditions, just before it is profiled */
};

/* In an instrumented build: reports a function, with the number that its counters go by. */
void counts_report_instrumented(const struct counted_function *function, uint32_t ident);

/* The line with the counters of a function that is unchanged, or NULL. It lasts for good. */
const struct profile_line *counts_find(const struct counted_function *function);
/* With GCC, the largest count in the whole profile. */
uint64_t counts_peak(void);

/* What a profile says of one function, in a form that does not depend on its control flow. */
struct function_branches {
    uint64_t calls;
    uint64_t weight; /* the instructions that it ran */
    struct branch_edge *edges;
    size_t count;
};

/* Reports that a function has got the counters of `line`, and what they say of its branches.
 * `number` is GCC's for the function within its unit. */
void counts_report_used(const struct profile_line *line, unsigned number,
                        const struct function_branches *branches);

/* For a function that has changed, or has no counters. The caller gives the anchors of its edges.
 * If the profile has an earlier version that fits, this sets `calls` and the counts of the edges
 * that match, reports how much of it applies, and returns true. */
bool counts_carry_over(const struct counted_function *function, struct function_branches *branches);

#endif
