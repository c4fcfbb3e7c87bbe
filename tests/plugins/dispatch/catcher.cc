#include "scale.h"

extern "C" int printf(const char *, ...);
void scale_once(int *y, const int *x, int n, int *unwound);

int main(int count, char **)
{
    static int x[100] = {9, 8, 7};
    static int y[100];
    int unwound = 0;
    scale_once(y, x, 100, &unwound);
    try {
        scale(y, x, 500 * count, 99 + count, &unwound);
    } catch (int first) {
        printf("%d %d %d\n", first, y[99], unwound);
    }
}
