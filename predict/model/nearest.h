/* Keeps the few nearest of many training functions, as they are offered one by one. */
#ifndef MLCC_PREDICT_MODEL_NEAREST_H
#define MLCC_PREDICT_MODEL_NEAREST_H

#include "base/arena.h"

struct neighbour {
    size_t index;
    uint32_t distance;
};

struct nearest {
    struct neighbour *items; /* nearest first; among equals, the one offered first */
    size_t count, limit;
};

/* An empty list in the arena, with room for `limit` neighbours. */
static inline struct nearest nearest_of(size_t limit)
{
    return (struct nearest){arena_alloc(limit, sizeof(struct neighbour)), 0, limit};
}

/* Adds a function if it is among the nearest so far. A full list drops its farthest. */
static inline void nearest_offer(struct nearest *nearest, size_t index, uint32_t distance)
{
    if (nearest->count == nearest->limit && distance >= nearest->items[nearest->count - 1].distance)
        return;
    size_t at = nearest->count < nearest->limit ? nearest->count++ : nearest->count - 1;
    for (; at > 0 && nearest->items[at - 1].distance > distance; at--)
        nearest->items[at] = nearest->items[at - 1];
    nearest->items[at] = (struct neighbour){index, distance};
}

#endif
