#ifndef MLCC_TESTS_LINK_ELIGIBLE_H
#define MLCC_TESTS_LINK_ELIGIBLE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Whether the kernel may use huge pages for the mapping that has the block. */
static int is_eligible(const void *block)
{
    FILE *const maps = fopen("/proc/self/smaps", "r");
    int is_inside = 0;
    int eligible = 0;
    for (char line[4096]; maps && fgets(line, sizeof line, maps);) {
        char *rest;
        const uintptr_t start = strtoul(line, &rest, 16);
        if (*rest == '-')
            is_inside = start <= (uintptr_t)block && (uintptr_t)block < strtoul(rest + 1, NULL, 16);
        else if (is_inside && strstr(line, "THPeligible:"))
            eligible = strchr(line, '1') != NULL;
    }
    if (maps)
        fclose(maps);
    return eligible;
}

#endif
