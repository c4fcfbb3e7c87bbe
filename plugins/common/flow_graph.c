#include "plugins/common/flow_graph.h"

#include "plugins/common/job.h"

#include <inttypes.h>

void flow_graph_begin(const struct counted_function *function)
{
    const char *const slash = strrchr(function->file, '/');
    report_format("graph\t%s\t" SHAPE_FORMAT "\t", function->symbol, (uint32_t)function->shape);
    report_path(slash ? slash + 1 : function->file);
    report_format("\t");
}

void flow_graph_add_block(unsigned instructions)
{
    report_format(" b%x", instructions);
}

void flow_graph_add_place(uint64_t place)
{
    report_format(" p%" PRIx64, place);
}

void flow_graph_add_edge(unsigned from, unsigned to, double probability,
                         const struct branch_edge *anchor)
{
    report_format(" e%x,%x,%x", from, to, (unsigned)(probability * 65536));
    if (anchor)
        report_format(",%" PRIx32, anchor->anchor);
}

void flow_graph_end(void)
{
    report_format("\n");
}
