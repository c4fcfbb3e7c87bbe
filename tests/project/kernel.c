#include "app.h"

#include <assert.h>

static unsigned char mix(unsigned char a, unsigned char b)
{
    return (unsigned char)((a ^ 0x5A) + b);
}

/* Called through a pointer, so that a profile has a static function to identify. */
static unsigned weigh(unsigned sum)
{
    return sum * 3;
}

unsigned (*volatile weighing)(unsigned) = weigh;

void blend(unsigned char *to, const unsigned char *from, int count)
{
    assert(count > 0);
    for (int i = 0; i < count; i++)
        to[i] = mix(to[i], from[i]);
}

unsigned total(const unsigned char *bytes, int count)
{
    unsigned char most = 0;
    unsigned char sum = 0;
    for (int i = 0; i < count; i++) {
        most = bytes[i] > most ? bytes[i] : most;
        sum = (unsigned char)(sum + bytes[i]);
    }
    return weighing(sum) + most;
}
