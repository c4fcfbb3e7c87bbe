/* Small routines that compute with the secret words `x` and the known words `y`. The driver runs
 * each on 64 of both. */
#ifndef ROUTINES_H
#define ROUTINES_H

#define ROUTINE(name) void name(unsigned *out, const unsigned *x, const unsigned *y, unsigned n)

/* The driver defines these two, and is always built plainly. */
void consume(unsigned *out, unsigned value);
void consume_both(unsigned a, unsigned b);

unsigned pick_elsewhere(unsigned c, unsigned a, unsigned b);
unsigned spread_elsewhere(unsigned bit);

#endif
