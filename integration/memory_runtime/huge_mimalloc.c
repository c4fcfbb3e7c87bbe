/* Huge pages for mimalloc's heap. */
#include "integration/memory_runtime/huge_pages.h"

/* As in mimalloc.h, which keeps the number of this option the same in all its versions. */
enum { MI_OPTION_LARGE_OS_PAGES = 6 };
void mi_option_set_default(int option, long value);

/* With the option, mimalloc would first take the pages that the system has set aside for another
 * program, and a child of fork() dies when those run out. */
static bool system_has_reserved_pages(void)
{
    const int saved = errno;
    void *const page = mmap(NULL, HUGE_PAGE, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_HUGETLB, -1, 0);
    errno = saved;
    return page != MAP_FAILED && munmap(page, HUGE_PAGE) == 0;
}

static void set_mimalloc_option(void)
{
    if (!system_has_reserved_pages())
        mi_option_set_default(MI_OPTION_LARGE_OS_PAGES, 1);
}
BEFORE_CONSTRUCTORS(set_mimalloc_option);
