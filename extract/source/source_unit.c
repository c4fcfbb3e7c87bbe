#include "extract/source/source_unit.h"

#include <stdlib.h>
#include <string.h>

static int compare_functions(const void *left, const void *right)
{
    const struct source_function *const a = left;
    const struct source_function *const b = right;
    return strcmp(a->name, b->name);
}

/* GNU C lets an `extern inline` definition be followed by the real one. Then neither is trusted. */
void source_sort_functions(struct source_unit *unit)
{
    if (unit->count == 0)
        return;
    qsort(unit->functions, unit->count, sizeof *unit->functions, compare_functions);
    size_t kept = 1;
    for (size_t i = 1; i < unit->count; i++) {
        if (compare_functions(&unit->functions[kept - 1], &unit->functions[i]) == 0)
            unit->functions[kept - 1].parsed = false;
        else
            unit->functions[kept++] = unit->functions[i];
    }
    unit->count = kept;
}

struct source_function *source_find(const struct source_unit *unit, const char *name)
{
    const struct source_function key = {.name = name};
    return unit->count == 0
               ? NULL
               : bsearch(&key, unit->functions, unit->count, sizeof key, compare_functions);
}
