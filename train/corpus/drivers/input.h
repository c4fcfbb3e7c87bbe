/* What the drivers of libraries share. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* All of stdin, which must be a file, with a zero after it. */
static inline char *read_input(size_t *length)
{
    fseek(stdin, 0, SEEK_END);
    *length = (size_t)ftell(stdin);
    rewind(stdin);
    char *const bytes = (char *)calloc(*length + 1, 1);
    if (!bytes || fread(bytes, 1, *length, stdin) != *length)
        exit(1);
    return bytes;
}

static inline uint32_t next_random(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(state >> 32);
}
