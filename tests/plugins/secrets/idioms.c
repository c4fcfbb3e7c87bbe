/* Routines that each show one sign of handling secrets, and `plain_sum`, which shows none. */
#include "routines.h"

static inline unsigned hidden(unsigned value)
{
    __asm__("" : "+r"(value));
    return value;
}

ROUTINE(with_barrier)
{
    const unsigned all = hidden(-(x[0] & 1));
    for (unsigned i = 0; i < n; i++)
        out[i] += y[i] & all;
}

ROUTINE(with_mask)
{
    const unsigned mask = 0U - (x[0] & 1);
    for (unsigned i = 0; i < n; i++)
        out[i] = (y[i] & mask) | (out[i] & ~mask);
}

ROUTINE(with_swap)
{
    const unsigned bit = x[0] & 1;
    const unsigned mask = -bit;
    for (unsigned i = 0; i < n; i++)
        out[i] ^= mask & (out[i] ^ y[i]);
}

ROUTINE(with_zero_test)
{
    for (unsigned i = 0; i < n; i++) {
        const unsigned apart = x[i] ^ y[i];
        out[i] = (apart | -apart) >> 31;
    }
}

ROUTINE(with_comparison)
{
    unsigned apart = 0;
    for (unsigned i = 0; i < n; i++)
        apart |= x[i] ^ y[i];
    out[0] = apart;
}

ROUTINE(with_volatile_zeros)
{
    volatile unsigned *const to = out;
    consume(out, x[0] + y[0]);
    for (unsigned i = 0; i < n; i++)
        to[i] = 0;
}

static __attribute__((noinline)) void add_words(unsigned *out, const unsigned *a, unsigned n)
{
    for (unsigned i = 0; i < n; i++)
        out[i] += a[i];
}

ROUTINE(with_name)
{
    const unsigned *const sharedSecret = x;
    add_words(out, sharedSecret, n);
    add_words(out, y, n - 1);
}

ROUTINE(plain_sum)
{
    for (unsigned i = 0; i < n; i++)
        out[i] = x[i] * 3 + y[i];
}
