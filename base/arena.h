/* The process's one arena. Everything that mlcc allocates lives here until the process ends or a
 * long-running loop returns to a mark, so no other module frees memory. */
#ifndef MLCC_BASE_ARENA_H
#define MLCC_BASE_ARENA_H

#include <stddef.h>
#include <stdint.h>

#include "base/array.h"

/* Returns `count` zeroed items of `size` bytes each. Never NULL: running out of memory abandons the
 * enclosing crash_guard_run(), or ends the process with a message if there is none. */
void *arena_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* Resizes an allocation of the arena, or makes one from NULL, and returns its new address. New
 * bytes are not zeroed. */
void *arena_resize(void *memory, size_t size) __attribute__((returns_nonnull));

/* Makes room for a zeroed item at index `count` of an array that grows only by this call, and
 * returns the array's new address. The capacity is implied by the count, so an array is just a
 * pointer and a count. */
void *arena_extend(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Appends a zeroed item to such an array, increments `count`, and evaluates to the item's
 * address. */
#define ARENA_PUSH(items, count)                                                                   \
    ((items) = arena_extend((items), (count), sizeof *(items)), &(items)[(count)++])

/* arena_release() frees what was first allocated after the matching arena_mark(). */
uint64_t arena_mark(void);
void arena_release(uint64_t mark);

#endif
