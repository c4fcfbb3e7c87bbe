#include <stdio.h>

#include <cgraph.h>

int main(void)
{
    Agraph_t *const graph = agread(stdin, NULL);
    if (!graph)
        return 1;
    Agsym_t *const degree = agattr(graph, AGNODE, "degree", "0");
    for (Agnode_t *node = agfstnode(graph); node; node = agnxtnode(graph, node)) {
        char number[16];
        snprintf(number, sizeof number, "%d", agdegree(graph, node, 1, 1));
        agxset(node, degree, number);
    }
    printf("%d nodes, %d edges\n", agnnodes(graph), agnedges(graph));
    return agwrite(graph, stdout) != 0 || agclose(graph) != 0;
}
