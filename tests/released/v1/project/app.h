#ifndef APP_H
#define APP_H

/* Loops that -O2 leaves scalar, and that run several times faster as vectors. */
void blend(unsigned char *to, const unsigned char *from, int count);
unsigned total(const unsigned char *bytes, int count);

/* Run once, or never. */
void fill(unsigned char *bytes, int count, unsigned seed);
int describe(const unsigned char *bytes, int count, int style);

#endif
