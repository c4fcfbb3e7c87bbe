/* Writes the code for a nest's values, in one lane or in a vector of them. Each is written once,
 * where it is first asked for. So all code that a writer adds must lie on one path, with no branch
 * that joins it again; a copy of the writer serves for a side way. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_VALUES_H
#define MLCC_PLUGINS_COMMON_NESTS_VALUES_H

#include "plugins/common/nests/layout.h"

enum { WRITER_MOST_REMEMBERED = 1024 };

struct writer {
    struct lanes *lanes;
    const struct layout *layout;
    code_value extra_lanes;
    /* Of the inner loops. One that is NULL is taken to be in its last iteration. */
    code_value counters[NEST_MOST_LOOPS];
    unsigned other_lane; /* for ATOM_IN_OTHER_LANE */
    code_value scalars[NEST_MOST_VALUES][LAYOUT_MOST_LANES];
    code_value vectors[NEST_MOST_VALUES][LAYOUT_MOST_REGISTERS];
    unsigned remembered_count;
    struct {
        int operation;
        code_value left, right, result;
    } remembered[WRITER_MOST_REMEMBERED];
};

/* Returns a copy, which the caller frees. */
struct writer *writer_copy(const struct writer *writer);

/* A load that has not been written yet is written here, so ask only where it may be made. */
code_value writer_scalar(struct writer *writer, int value, unsigned lane);
/* `group` counts the vectors. */
code_value writer_vector(struct writer *writer, int value, unsigned group);

code_value writer_compute(struct writer *writer, enum code_operator operation, code_value left,
                          code_value right);
code_value writer_number(struct writer *writer, const struct polynomial *polynomial, unsigned lane);
code_value writer_address(struct writer *writer, const struct polynomial *address, unsigned lane);
/* Writes the part of an address that no inner loop changes. */
void writer_prepare_address(struct writer *writer, const struct polynomial *address, unsigned lane);

#endif
