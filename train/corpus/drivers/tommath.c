/* Modular powers, products, quotients and common divisors of random numbers. */
#include "tommath.h"
#include "input.h"

static mp_err randomise(mp_int *number, size_t words)
{
    uint32_t digits[1024];
    for (size_t i = 0; i < words; i++)
        digits[i] = next_random() | 1;
    return mp_from_ubin(number, (const unsigned char *)digits, 4 * words);
}

int main(void)
{
    mp_int a;
    mp_int b;
    mp_int c;
    mp_int d;
    char text[10000];
    if (mp_init_multi(&a, &b, &c, &d, NULL))
        return 1;
    for (size_t words = 8; words < 78; words += 3) {
        if (randomise(&a, words) || randomise(&b, words) || randomise(&c, words) ||
            mp_exptmod(&a, &b, &c, &d) || mp_to_radix(&d, text, sizeof text, NULL, 10))
            return 1;
        puts(text);
        if (randomise(&a, 12 * words) || randomise(&b, 6 * words) || mp_mul(&a, &b, &c) ||
            mp_sqrt(&c, &d) || mp_gcd(&d, &b, &c) || mp_to_radix(&c, text, sizeof text, NULL, 16))
            return 1;
        puts(text);
    }
    return 0;
}
