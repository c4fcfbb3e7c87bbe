/* Aligned blocks for a program with mimalloc. Version 2.0.9 takes a block whose size is a multiple
 * of the alignment to be aligned, which is not so from 256 to 1,024 bytes. With any other size, it
 * aligns the block itself. */
#include <errno.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>

void *mi_malloc_aligned(size_t size, size_t alignment);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
/* As in glibc, an alignment is rounded up to a power of two. */
void *memalign(size_t alignment, size_t size)
{
    size_t power = sizeof(void *);
    while (power < alignment && power <= SIZE_MAX / 2)
        power *= 2;
    void *const block = mi_malloc_aligned(size, power);
    if ((uintptr_t)block % power == 0)
        return block;
    free(block);
    return mi_malloc_aligned(size + 1, power);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return memalign(alignment, size);
}

int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || (alignment & (alignment - 1)) != 0)
        return EINVAL;
    void *const block = memalign(alignment, size);
    if (block)
        *result = block;
    return block ? 0 : ENOMEM;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
