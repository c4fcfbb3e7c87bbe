/* Calls through pointers, so that not even LTO knows the arguments. */
#include "guarded.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define CALL(function, ...) ((__typeof__(function) *volatile[]){function})[0](__VA_ARGS__)

static void touch(char *bytes)
{
    bytes[0] = 0;
}

void (*volatile observe)(char *) = touch;

/* objdump takes the unnamed code at the start of a program for the function that follows it. */
__attribute__((used, section(".text.unlikely"))) void first_in_program(void)
{
}

int main(int argc, char **argv)
{
    static int values[100];
    static float floats[100];
    const char *const volatile nothing = NULL;
    const char *const text = argc > 1 ? argv[1] : "fits";
    printf("wraps %d\n", CALL(wraps, INT_MAX, 3));
    printf("aliases %d\n", CALL(aliases, values, (float *)values));
    printf("tests_null %d\n", CALL(tests_null, nothing, 0));
    CALL(rounds, floats, floats, 100);
    CALL(protected, 1);
    CALL(probed, 1);
    CALL(marked, values, 100);
    CALL(framed, values, 100);
    CALL(unwound, values, 100);
    CALL(clears, (char *)values, sizeof values);
    return CALL(fortified, text, strlen(text));
}
