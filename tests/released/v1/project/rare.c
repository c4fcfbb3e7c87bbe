#include "app.h"

#include <stdio.h>

void fill(unsigned char *bytes, int count, unsigned seed)
{
    for (int i = 0; i < count; i++) {
        seed = seed * 1664525 + 1013904223;
        bytes[i] = (unsigned char)(seed >> 24);
    }
}

int describe(const unsigned char *bytes, int count, int style)
{
    int printed = 0;
    for (int i = 0; i < count; i++) {
        if (bytes[i] % 7 == style)
            printed += printf("%d of %d\n", bytes[i] / 10, i / 3);
        else if (bytes[i] % 11 == style)
            printed += printf("%d at %d\n", bytes[i] / 13, i % 60);
        for (int j = 0; j < i % 5; j++)
            printed += printf("%d\n", bytes[j] / 9 + printed / 17);
    }
    return printed;
}
