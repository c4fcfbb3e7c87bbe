/* driver NAME...: runs those routines of its program with `x` marked as undefined. Under valgrind,
 * it prints the names of those in which a branch or an address depends on `x`. */
#include "routines.h"

#include <dlfcn.h>
#include <stdio.h>
#include <valgrind/memcheck.h>

/* How often each routine runs under valgrind. A profile needs more runs. */
#ifndef RUNS
#define RUNS 8
#endif

enum { WORDS = 64 };

void consume(unsigned *out, unsigned value)
{
    *out = *out * 3 + value;
}

void consume_both(unsigned a, unsigned b)
{
    (void)a, (void)b;
}

int main(int argc, char **argv)
{
    unsigned state = 1;
    for (int i = 1; i < argc; i++) {
        ROUTINE((*routine));
        *(void **)&routine = dlsym(dlopen(NULL, RTLD_NOW), argv[i]);
        if (!routine)
            return 1;
        const unsigned errors = VALGRIND_COUNT_ERRORS;
        for (unsigned run = 0; run < RUNS * (RUNNING_ON_VALGRIND ? 1 : 250U); run++) {
            unsigned words[3][WORDS];
            for (unsigned j = 0; j < 3 * WORDS; j++)
                words[j / WORDS][j % WORDS] = (state = state * 1664525 + 1013904223) >> 3;
            /* With one value nearly always, a profile calls a choice predictable. */
            words[1][0] = run % 500 == 1 ? words[1][0] : 0;
            VALGRIND_MAKE_MEM_UNDEFINED(words[1], sizeof words[1]);
            routine(words[0], words[1], words[2], WORDS - run % 8);
        }
        if (VALGRIND_COUNT_ERRORS > errors)
            puts(argv[i]);
    }
    return 0;
}
