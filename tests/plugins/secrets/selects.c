/* Routines that choose between values, in which nothing says that `x` is a secret. Only the rule
 * for all selects protects them. Some have a branch on `x` in the plain build too. */
#include "routines.h"

ROUTINE(copy_if)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i < n; i++) {
        const unsigned a = y[i];
        const unsigned b = out[i];
        out[i] = c ? a : b;
    }
}

ROUTINE(copy_four_if)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i < 4; i++) {
        const unsigned a = y[i] + n;
        const unsigned b = out[i];
        out[i] = c ? a : b;
    }
}

ROUTINE(copy_rows_if)
{
    for (unsigned row = 0; row < n; row += 4) {
        const unsigned c = x[row] & 1;
        for (unsigned i = 0; i < 3; i++) {
            const unsigned a = y[row + i];
            const unsigned b = out[row + i];
            out[row + i] = c ? a : b;
        }
    }
}

ROUTINE(store_either)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i < n; i++) {
        const unsigned a = y[i];
        const unsigned b = out[i];
        if (c)
            out[i] = a;
        else
            out[i] = b + 1;
    }
}

ROUTINE(store_either_in_rows)
{
    for (unsigned row = 0; row < n; row += 4) {
        const unsigned c = x[row] & 1;
        for (unsigned i = 0; i < 3; i++) {
            const unsigned a = y[row + i];
            const unsigned b = out[row + i];
            if (c)
                out[row + i] = a;
            else
                out[row + i] = b + 1;
        }
    }
}

ROUTINE(swap_if)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i + 1 < n; i += 2) {
        const unsigned a = out[i];
        const unsigned b = y[i];
        const unsigned first = c ? b : a;
        out[i] = first;
        out[i + 1] = a ^ b ^ first;
    }
}

ROUTINE(look_up)
{
    const unsigned index = x[0] & 63;
    unsigned found = 0;
    for (unsigned i = 0; i < n; i++) {
        const unsigned entry = y[i];
        found = i == index ? entry : found;
    }
    out[0] = found;
}

ROUTINE(pad_after)
{
    const int length = (int)(x[0] & 63);
    for (int i = 0; i < (int)n; i++) {
        const unsigned byte = y[i];
        out[i] = i < length ? byte : 0x80;
    }
}

ROUTINE(reduce_once)
{
    (void)y;
    for (unsigned i = 0; i < n; i++) {
        const unsigned value = x[i] & 0xffff;
        out[i] = value >= 65521 ? value - 65521 : value;
    }
}

ROUTINE(reduce_chain)
{
    unsigned value = 0;
    for (unsigned i = 0; i < n; i++) {
        value += x[i] & 0xff;
        value = value >= 65521 ? value - 65521 : value;
    }
    out[0] = value + y[0];
}

ROUTINE(square_and_multiply)
{
    unsigned result = 1;
    for (unsigned i = 0; i < n; i++) {
        result *= result | 1;
        const unsigned product = result * y[i];
        out[i] = product;
        result = x[i] & 1 ? product : result;
    }
    out[0] = result;
}

ROUTINE(add_if)
{
    const unsigned c = x[0] > y[0];
    unsigned long carry = 0;
    for (unsigned i = 0; i < n; i++) {
        const unsigned word = y[i];
        carry += (unsigned long)out[i] + (c ? word : 0);
        out[i] = (unsigned)carry;
        carry >>= 32;
    }
}

ROUTINE(negate_if)
{
    const int c = (int)x[0] < 0;
    for (unsigned i = 0; i < n; i++) {
        const int value = (int)(y[i] >> 4);
        out[i] = (unsigned)(c ? -value : value);
    }
}

ROUTINE(copy_bytes_if)
{
    unsigned char *const to = (unsigned char *)out;
    const unsigned char *const from = (const unsigned char *)y;
    const int c = x[0] == 7;
    for (unsigned i = 0; i < n; i++) {
        const unsigned char a = from[i];
        const unsigned char b = to[i];
        to[i] = c ? a : b;
    }
}

ROUTINE(copy_wide_if)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i + 1 < n; i += 2) {
        const unsigned long a = (unsigned long)y[i] << 32 | y[i + 1];
        const unsigned long b = (unsigned long)out[i] * out[i + 1];
        const unsigned long chosen = c ? a : b;
        out[i] = (unsigned)chosen;
        out[i + 1] = (unsigned)(chosen >> 32);
    }
}

ROUTINE(copy_if_both)
{
    const unsigned c = (x[0] > 5) & (x[1] < 9);
    for (unsigned i = 0; i < n; i++) {
        const unsigned a = y[i];
        const unsigned b = out[i];
        out[i] = c ? a : b;
    }
}

ROUTINE(spread_bits)
{
    for (unsigned i = 0; i < n / 8; i++)
        for (unsigned j = 0; j < 8; j++)
            out[8 * i + j] = -(x[i] >> j & 1) & 1665;
    out[0] += y[0];
}

ROUTINE(spread_bits_to_halves)
{
    short *const to = (short *)out;
    for (unsigned i = 0; i < 8; i++)
        for (unsigned j = 0; j < 8; j++)
            to[8 * i + j] = (short)(-(short)((unsigned char)x[i] >> j & 1) & 1665);
    out[40] = y[0] + n;
}

ROUTINE(keep_if_equal)
{
    const unsigned wanted = x[0] & 63;
    unsigned found = 0;
    for (unsigned i = 0; i < n; i++)
        found |= y[i] & -(unsigned)(i == wanted);
    out[0] = found;
}

ROUTINE(keep_if)
{
    const unsigned all = x[0] & 1 ? ~0U : 0;
    for (unsigned i = 0; i < n; i++)
        out[i] ^= (out[i] ^ y[i]) & all;
}

ROUTINE(shift_and_reduce)
{
    unsigned value = x[0];
    for (unsigned i = 0; i < n; i++) {
        out[i] = value ^ y[i];
        value = value >> 31 ? value << 1 ^ 0x87 : value << 1;
    }
}

ROUTINE(largest)
{
    unsigned most = 0;
    for (unsigned i = 0; i < n; i++)
        most = x[i] > most ? x[i] : most;
    out[0] = most + y[0];
}

ROUTINE(last_nonzero)
{
    unsigned length = 0;
    for (unsigned i = 0; i < n; i++)
        length = x[i] & 0xff ? i + 1 : length;
    out[0] = length + y[0];
}

ROUTINE(last_nonzero_in_rows)
{
    for (unsigned row = 0; row + 4 <= n; row += 4) {
        unsigned last = y[row];
        for (unsigned i = 0; i < 4; i++)
            last = x[row + i] & 0xff ? row + i : last;
        out[row] = last;
    }
}

ROUTINE(count_rare)
{
    unsigned count = y[0];
    for (unsigned i = 0; i < n; i++)
        count = (x[i] & 0xfff) == 0 ? count * 3 : count;
    out[0] = count;
}

static unsigned pick(unsigned c, unsigned a, unsigned b)
{
    return c ? a : b;
}

ROUTINE(pick_between_calls)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i < n; i++)
        consume(out, pick(c, y[i], out[1]));
}

ROUTINE(pick_rarely_between_calls)
{
    const unsigned length = x[0] & 63;
    for (unsigned i = 0; i < n; i++)
        consume(out, pick(i == length, 0x80, y[i] & 0xff));
}

/* Too large for -O2 to inline, but not for -O3. */
static unsigned mix_and_pick(unsigned c, unsigned a, unsigned b)
{
    a = (a ^ a >> 7) * 5 + (b ^ b << 3);
    b = (b ^ b >> 9) * 7 + (a ^ a << 5);
    a = (a ^ a >> 11) * 9 + b;
    consume_both(a, b);
    return c ? a : b;
}

ROUTINE(pick_after_inlining)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i + 1 < n; i += 2) {
        out[i] = mix_and_pick(c, y[i], out[i]);
        out[i + 1] = mix_and_pick(c, y[i + 1], out[i + 1]);
    }
}

ROUTINE(pick_in_another_file)
{
    const unsigned c = x[0] & 1;
    for (unsigned i = 0; i < n; i++)
        out[i] = pick_elsewhere(c, y[i], out[i]);
}

ROUTINE(spread_in_another_file)
{
    const unsigned index = x[0] & 63;
    unsigned found = 0;
    for (unsigned i = 0; i < n; i++)
        found |= y[i] & spread_elsewhere(i == index);
    out[0] = found;
}

ROUTINE(gather_if)
{
    const unsigned c = x[0] & 1;
    unsigned at = 0;
    for (unsigned i = 0; i < n; i++) {
        at = y[at & 63] + i;
        const unsigned old = out[i];
        out[i] = c ? at : old;
    }
}
