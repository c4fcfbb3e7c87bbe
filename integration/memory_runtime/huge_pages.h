/* Shared by the objects that a link adds to a program for huge pages. They run inside the user's
 * program, so they use nothing but libc, print nothing and leave errno alone. */
#ifndef MLCC_INTEGRATION_MEMORY_RUNTIME_HUGE_PAGES_H
#define MLCC_INTEGRATION_MEMORY_RUNTIME_HUGE_PAGES_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>

enum { SMALL_PAGE = 4096, HUGE_PAGE = 2 << 20 };

/* Runs a function before any constructor, even one of a shared library. */
#define BEFORE_CONSTRUCTORS(function)                                                              \
    __attribute__((section(".preinit_array"), used)) static void (*const run_##function)(void) =   \
        function

/* Asks for huge pages for the pages from `start` to `end`. False if the kernel refuses. */
static inline bool advise_huge_pages(const char *start, const char *end)
{
    const int saved = errno;
    char *const first = (char *)start - (uintptr_t)start % SMALL_PAGE;
    const bool done = madvise(first, (size_t)(end - first), MADV_HUGEPAGE) == 0;
    errno = saved;
    return done;
}

#endif
