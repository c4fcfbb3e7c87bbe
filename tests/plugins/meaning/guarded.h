/* A function for each flag that tests/plugins/meaning.t guards. */
#ifndef GUARDED_H
#define GUARDED_H

int wraps(int x, int times);
int aliases(int *number, float *same_place);
float rounds(const float *a, const float *b, int count);
int tests_null(const char *base, long offset);
int protected(int count);
int probed(int count);
int marked(const int *values, int count);
int framed(const int *values, int count);
int unwound(const int *values, int count);
int fortified(const char *text, unsigned long length);
void clears(char *bytes, unsigned long count);

/* Elsewhere, so that a buffer has to exist. */
extern void (*volatile observe)(char *bytes);

#endif
