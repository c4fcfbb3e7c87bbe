/* Huge pages for the arenas that a program maps for itself, as an interpreter's allocator does. The
 * link redirects the program's own calls of mmap() here. An arena is often smaller than a huge
 * page, so several are cut from one. Each is an ordinary mapping, which can be unmapped on its own.
 */
#include "integration/memory_runtime/huge_pages.h"

#include <stdatomic.h>
#include <unistd.h>

/* The first arenas are left as they are, so that a short run pays for no huge page. */
enum {
    LEAST_ARENA = 256 << 10,
    ORDINARY_BYTES = HUGE_PAGE,
    ARENA_ACCESS = PROT_READ | PROT_WRITE,
    ARENA_FLAGS = MAP_PRIVATE | MAP_ANONYMOUS,
};

typedef void *map_function(void *, size_t, int, int, int, off_t);

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chose these names
map_function __real_mmap, __real_mmap64;
__attribute__((visibility("hidden"))) map_function __wrap_mmap, __wrap_mmap64;
// NOLINTEND(bugprone-reserved-identifier)

static atomic_size_t mapped_bytes;
/* The rest of its huge page is free. There is no lock, as a signal handler may call mmap(). */
static char *_Atomic next_arena;

static size_t bytes_to_huge_page(const char *address)
{
    return -(uintptr_t)address % HUGE_PAGE;
}

static void unmap(char *start, size_t size)
{
    if (size > 0)
        munmap(start, size);
}

static void *map_arena(size_t size)
{
    return __real_mmap(NULL, size, ARENA_ACCESS, ARENA_FLAGS, -1, 0);
}

static void *cut_from_huge_page(size_t size)
{
    for (char *next = next_arena; bytes_to_huge_page(next) >= size;)
        if (atomic_compare_exchange_weak(&next_arena, &next, next + size))
            return next;
    char *const mapping = map_arena(2 * (size_t)HUGE_PAGE);
    if (mapping == MAP_FAILED)
        return MAP_FAILED;
    const size_t before = bytes_to_huge_page(mapping);
    char *const page = mapping + before;
    unmap(mapping, before);
    unmap(page + HUGE_PAGE, HUGE_PAGE - before);
    advise_huge_pages(page, page + HUGE_PAGE);
    char *const unused = atomic_exchange(&next_arena, page + size);
    unmap(unused, bytes_to_huge_page(unused));
    return page;
}

/* Any other access or flag, such as MAP_NORESERVE or MAP_STACK, is a sign of sparse use. */
static void *map(map_function *real, void *address, size_t size, int access, int flags, int file,
                 off_t offset)
{
    const bool is_arena = !address && size >= LEAST_ARENA && access == ARENA_ACCESS &&
                          flags == ARENA_FLAGS && !offset;
    const size_t small_page = (size_t)getpagesize();
    if (is_arena && size <= HUGE_PAGE - small_page &&
        atomic_fetch_add(&mapped_bytes, size) >= ORDINARY_BYTES) {
        const int saved = errno;
        void *const arena = cut_from_huge_page(size + -size % small_page);
        errno = saved;
        if (arena != MAP_FAILED)
            return arena;
    }
    char *const mapping = real(address, size, access, flags, file, offset);
    if (is_arena && size >= HUGE_PAGE && mapping != MAP_FAILED)
        advise_huge_pages(mapping, mapping + size);
    return mapping;
}

void *__wrap_mmap(void *address, size_t size, int access, int flags, int file, off_t offset)
{
    return map(__real_mmap, address, size, access, flags, file, offset);
}

void *__wrap_mmap64(void *address, size_t size, int access, int flags, int file, off_t offset)
{
    return map(__real_mmap64, address, size, access, flags, file, offset);
}
