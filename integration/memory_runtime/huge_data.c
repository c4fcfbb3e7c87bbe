/* Huge pages for a program's zeroed static data. */
#include "integration/memory_runtime/huge_pages.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier): every linker defines these
extern char __bss_start[], _end[];

static void advise_static_data(void)
{
    if ((uintptr_t)_end - (uintptr_t)__bss_start >= HUGE_PAGE)
        advise_huge_pages(__bss_start, _end);
}
BEFORE_CONSTRUCTORS(advise_static_data);
