#include "scale.h"

void check(int first)
{
    if (first > 1000)
        throw first;
}

void scale_once(int *y, const int *x, int n, int *unwound)
{
    scale(y, x, n / 100, n, unwound);
    ++*unwound;
}
