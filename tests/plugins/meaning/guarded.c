#include "guarded.h"

#include <string.h>

#define APART __attribute__((noinline, used))

APART int wraps(int x, int times)
{
    int wrapped = 0;
    for (int i = 1; i <= times; i++)
        wrapped |= x + i < x;
    return wrapped;
}

APART int aliases(int *number, float *same_place)
{
    *number = 1;
    *same_place = 0;
    return *number == 0;
}

APART float rounds(const float *a, const float *b, int count)
{
    float total = 0;
    for (int i = 0; i < count; i++)
        total += a[i] * b[i] + 1;
    return total;
}

/* GCC believes the attribute whatever the flag says, and Clang learns nothing from the call. */
#ifdef __clang__
__attribute__((nonnull))
#endif
APART int
tests_null(const char *base, long offset)
{
    static char copy[8];
    const char *const seen = base;
    memmove(copy, base, (size_t)offset);
    observe(copy);
    return seen == NULL || offset > 0;
}

APART int protected(int count)
{
    char bytes[64] = {0};
    observe(bytes);
    return bytes[count];
}

APART int probed(int count)
{
    char bytes[12000];
    bytes[count] = 1;
    observe(bytes);
    return bytes[count];
}

#define SUMS(name, factor)                                                                         \
    APART int name(const int *values, int count)                                                   \
    {                                                                                              \
        char bytes[1];                                                                             \
        int total = 0;                                                                             \
        observe(bytes);                                                                            \
        for (int i = 0; i < count; i++)                                                            \
            total += values[i] * (factor);                                                         \
        return total;                                                                              \
    }

SUMS(marked, 3)
SUMS(framed, 5)
SUMS(unwound, 7)

APART int fortified(const char *text, unsigned long length)
{
    char bytes[8];
    memcpy(bytes, text, length);
    observe(bytes);
    return bytes[0];
}

APART void clears(char *bytes, unsigned long count)
{
    for (unsigned long i = 0; i < count; i++)
        bytes[i] = 0;
}
