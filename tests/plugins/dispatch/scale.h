// A template that two units both compile, and that an exception passes through.
void check(int first);

struct counted {
    int *count;
    ~counted()
    {
        ++*count;
    }
};

template <typename number>
__attribute__((noinline)) void scale(number *y, const number *x, int rows, int n, int *unwound)
{
    const counted guard = {unwound};
    for (int row = 0; row < rows; row++) {
        for (int i = 0; i < n; i++)
            y[i] += (x[i] >> 1) + (x[i] ^ row) + (y[i] >> 2);
        check(y[0]);
    }
}
