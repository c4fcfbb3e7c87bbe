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

/* Only a profile tells a compiler where this points, so a profile wins by far. */
unsigned char (*volatile mixing)(unsigned char, unsigned char) = mix;

void blend(unsigned char *to, const unsigned char *from, int count)
{
    unsigned char (*const mixer)(unsigned char, unsigned char) = mixing;
    assert(count > 0);
    for (int i = 0; i < count; i++)
        to[i] = mixer(to[i], from[i]);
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
