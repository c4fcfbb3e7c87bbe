/* What selects.c calls in another file, and only LTO can inline. */
#include "routines.h"

unsigned pick_elsewhere(unsigned c, unsigned a, unsigned b)
{
    return c ? a : b;
}

unsigned spread_elsewhere(unsigned bit)
{
    return -bit;
}
