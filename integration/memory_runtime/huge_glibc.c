/* Huge pages for glibc's heap. glibc asks for them only under an environment variable, and the
 * kernel's flag does not pass to the memory that the heap grows by. So these functions stand in
 * front of the allocator's, and advise each new part of the heap and each large block. */
#include "integration/memory_runtime/huge_pages.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* A heap that stays below LEAST_HEAP is left as it is, so that a short run pays for no huge page.
 * Beyond that it grows in steps that hold several. Setting the step fixes glibc's two thresholds,
 * so they get the highest values that glibc itself would raise them to. */
enum {
    LEAST_HEAP = 1 << 20,
    HEAP_STEP = 16 << 20,
    MMAP_THRESHOLD = 32 << 20,
    TRIM_THRESHOLD = 2 * MMAP_THRESHOLD,
};

extern char *__curbrk; // NOLINT(bugprone-reserved-identifier): the heap's end, as sbrk() keeps it

/* They are all set by the first allocation, before there can be a second thread. */
static struct {
    void *(*malloc)(size_t);
    void *(*calloc)(size_t, size_t);
    void *(*realloc)(void *, size_t);
    void *(*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void **, size_t, size_t);
} next;
static char *heap_start;

static char *_Atomic advised_end;
static atomic_flag has_large_steps = ATOMIC_FLAG_INIT;

__attribute__((noinline, cold)) static void find_allocator(void)
{
    *(void **)&next.calloc = dlsym(RTLD_NEXT, "calloc");
    *(void **)&next.realloc = dlsym(RTLD_NEXT, "realloc");
    *(void **)&next.aligned_alloc = dlsym(RTLD_NEXT, "aligned_alloc");
    *(void **)&next.posix_memalign = dlsym(RTLD_NEXT, "posix_memalign");
    *(void **)&next.malloc = dlsym(RTLD_NEXT, "malloc");
    heap_start = sbrk(0);
}

static void use_large_steps(void)
{
    if (atomic_flag_test_and_set(&has_large_steps) || getenv("GLIBC_TUNABLES"))
        return;
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_MMAP_THRESHOLD, MMAP_THRESHOLD);
    mallopt(M_TRIM_THRESHOLD, TRIM_THRESHOLD);
}

/* The whole mapping of a large block is advised, since mremap() refuses one in several parts. */
__attribute__((noinline, cold)) static void advise(char *block, size_t size)
{
    char *const end = __curbrk;
    const bool is_large = block && size >= HUGE_PAGE;
    bool accepted = false;
    atomic_store_explicit(&advised_end, end, memory_order_relaxed);
    if (is_large && (block < heap_start || block >= end))
        accepted = advise_huge_pages(block - 2 * sizeof(size_t), block + malloc_usable_size(block));
    else if (end - heap_start >= LEAST_HEAP)
        accepted = advise_huge_pages(heap_start, end);
    if (accepted)
        use_large_steps();
}

static inline void prepare(void)
{
    if (__builtin_expect(!next.malloc, 0))
        find_allocator();
}

static inline void *advised(void *block, size_t size)
{
    if (__builtin_expect(size >= HUGE_PAGE ||
                             __curbrk != atomic_load_explicit(&advised_end, memory_order_relaxed),
                         0))
        advise(block, size);
    return block;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *malloc(size_t size)
{
    prepare();
    return advised(next.malloc(size), size);
}

void *calloc(size_t count, size_t size)
{
    prepare();
    return advised(next.calloc(count, size), count * size);
}

void *realloc(void *block, size_t size)
{
    prepare();
    return advised(next.realloc(block, size), size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    prepare();
    return advised(next.aligned_alloc(alignment, size), size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    prepare();
    const int error = next.posix_memalign(block, alignment, size);
    if (error == 0)
        advised(*block, size);
    return error;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
