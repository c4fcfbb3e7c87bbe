/* A program without the C library. Its exit status is 42. */
int values[256];

__attribute__((noinline)) int sum(const int *v, int n)
{
    int total = 0;
    for (int i = 0; i < n; i++)
        total += v[i] + 1;
    return total;
}

__attribute__((force_align_arg_pointer)) void begin(void)
{
    const volatile int count = 42;
    __asm__ volatile("syscall" : : "a"(60), "D"(sum(values, count)));
}
