/* TAP for the tests that call mlcc's modules directly. */
#ifndef MLCC_TESTS_UNIT_TAP_H
#define MLCC_TESTS_UNIT_TAP_H

#include <stdbool.h>
#include <stdio.h>

static int tap_count;

static inline void check(const char *claim, bool holds)
{
    printf("%sok %d - %s\n", holds ? "" : "not ", ++tap_count, claim);
}

static inline int finish(void)
{
    printf("1..%d\n", tap_count);
    return 0;
}

#endif
