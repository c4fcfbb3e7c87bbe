#include "plugins/common/anchors.h"

#include "plugins/common/job.h"
#include "plugins/common/pass_driver.h"

#include <stdlib.h>

/* Aligning two lists takes a table of their lengths' product. */
enum { ANCHOR_BITS = 20, MOST_ALIGNED = 5000 };

uint64_t anchor_add_name(uint64_t hash, const char *name)
{
    for (; name && *name; name++)
        hash = fingerprint_add(hash, (unsigned char)*name);
    return fingerprint_add(hash, 0);
}

uint32_t anchor_of(uint64_t test, uint64_t way)
{
    return (uint32_t)(fingerprint_add(test, way) >> (64 - ANCHOR_BITS));
}

static void join(struct branch_edge *old, struct branch_edge *edge)
{
    old->matched = edge->matched = true;
    edge->count = old->count;
}

/* Joins the edges of a longest common subsequence. */
static void align(struct branch_edge *old, size_t rows, struct branch_edge *edges, size_t columns)
{
    const size_t width = columns + 1;
    uint16_t *const longest = or_exit(calloc((rows + 1) * width, sizeof *longest));
    for (size_t i = rows; i-- > 0;) {
        for (size_t j = columns; j-- > 0;) {
            uint16_t *const cell = &longest[i * width + j];
            const uint16_t without_one = cell[width] > cell[1] ? cell[width] : cell[1];
            *cell =
                old[i].anchor == edges[j].anchor ? (uint16_t)(cell[width + 1] + 1) : without_one;
        }
    }
    for (size_t i = 0, j = 0; i < rows && j < columns;) {
        if (old[i].anchor == edges[j].anchor)
            join(&old[i++], &edges[j++]);
        else if (longest[(i + 1) * width + j] >= longest[i * width + j + 1])
            i++;
        else
            j++;
    }
    free(longest);
}

/* The unmatched edge with this anchor, or NULL unless there is exactly one. */
static struct branch_edge *only_one_left(struct branch_edge *edges, size_t count, uint32_t anchor)
{
    struct branch_edge *found = NULL;
    for (struct branch_edge *it = edges; it < edges + count; it++) {
        if (it->matched || it->anchor != anchor)
            continue;
        if (found)
            return NULL;
        found = it;
    }
    return found;
}

void anchors_match(struct branch_edge *old, size_t old_count, struct branch_edge *edges,
                   size_t count)
{
    for (; old_count > 0 && count > 0 && old->anchor == edges->anchor; old_count--, count--)
        join(old++, edges++);
    while (old_count > 0 && count > 0 && old[old_count - 1].anchor == edges[count - 1].anchor)
        join(&old[--old_count], &edges[--count]);
    if (old_count > MOST_ALIGNED || count > MOST_ALIGNED)
        return;
    align(old, old_count, edges, count);
    for (struct branch_edge *it = edges; it < edges + count; it++) {
        struct branch_edge *const moved =
            it->matched ? NULL : only_one_left(old, old_count, it->anchor);
        if (moved && only_one_left(edges, count, it->anchor))
            join(moved, it);
    }
}
