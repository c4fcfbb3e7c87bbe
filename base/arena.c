/* Each allocation is its own malloc block on one list, so that arrays can grow in place and
 * sanitizers still see every boundary. */
#include "base/arena.h"

#include "base/process/crash_guard.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct block {
    alignas(max_align_t) struct block *older;
    struct block *newer;
    uint64_t serial;
};

enum { FIRST_CAPACITY = 8 };

static struct block *newest;
static uint64_t next_serial;

static _Noreturn void out_of_memory(void)
{
    crash_guard_abandon();
    fputs("mlcc: out of memory\n", stderr);
    exit(1);
}

static size_t product(size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        out_of_memory();
    return total;
}

void *arena_resize(void *memory, size_t size)
{
    if (size > SIZE_MAX / 2)
        out_of_memory();
    struct block *block = realloc(memory ? (struct block *)memory - 1 : NULL, sizeof *block + size);
    if (!block)
        out_of_memory();
    if (!memory)
        *block = (struct block){.older = newest, .serial = next_serial++};
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        newest = block;
    return block + 1;
}

void *arena_alloc(size_t count, size_t size)
{
    const size_t total = product(count, size);
    return memset(arena_resize(NULL, total), 0, total);
}

void *arena_extend(void *items, size_t count, size_t size)
{
    if (!items)
        items = arena_resize(NULL, product(FIRST_CAPACITY, size));
    else if (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)
        items = arena_resize(items, product(2 * count, size));
    memset((char *)items + count * size, 0, size);
    return items;
}

uint64_t arena_mark(void)
{
    return next_serial;
}

void arena_release(uint64_t mark)
{
    while (newest && newest->serial >= mark) {
        struct block *const older = newest->older;
        free(newest);
        newest = older;
    }
    if (newest)
        newest->newer = NULL;
}
