/* What a program from tests/helpers/convention_program.c shares with its driver. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

unsigned subject(unsigned *v, int n);

/* These add their arguments to what the driver prints. */
void note(unsigned value);
unsigned four(int a, int b, int c, unsigned d);
void may_throw(unsigned value);

/* Sets eight words. */
void fill(unsigned *words, unsigned seed);

/* Calls a function that must keep every register, and returns how many it changed. */
unsigned changed_registers(void *handler, int is_interrupt);
__attribute__((no_caller_saved_registers)) unsigned poll(void);
extern volatile unsigned cells[4];
extern unsigned char table[256];

#ifdef __cplusplus
}

struct guard {
    unsigned value;
    ~guard()
    {
        note(value);
    }
};
#define GUARD(value) const guard kept = {value}
#define TRY try
#define CATCH catch (unsigned)
#else
static inline void leave(const unsigned *value)
{
    note(*value);
}
#define GUARD(value) const unsigned kept __attribute__((cleanup(leave))) = (value)
#define TRY if (1)
#define CATCH else
#endif

struct triple {
    unsigned long a, b, c;
};

struct __attribute__((packed, may_alias)) packed {
    char tag;
    unsigned word;
};

struct __attribute__((aligned(64))) wide {
    unsigned words[8];
};

typedef short __attribute__((may_alias)) aliasing_short;
typedef unsigned __attribute__((aligned(16))) aligned_int;

static inline struct triple triple_of(unsigned value)
{
    const struct triple made = {value, 2, value * 3UL};
    return made;
}

static inline struct packed packed_of(unsigned value)
{
    const struct packed made = {1, value};
    return made;
}

#endif
