/* The most pairs that a strand of RNA can fold into, by dynamic programming over its intervals. */
#include "kernel.h"

enum { N = 600, ROUNDS = 8 };

static int larger(int a, int b)
{
    return a > b ? a : b;
}

void fold(int n, const char *bases, int pairs[N][N])
{
    for (int i = n - 1; i >= 0; i--) {
        for (int j = i + 1; j < n; j++) {
            pairs[i][j] = pairs[i + 1][j - 1] + (bases[i] + bases[j] == 3);
            for (int k = i; k < j; k++)
                pairs[i][j] = larger(pairs[i][j], pairs[i][k] + pairs[k + 1][j]);
        }
    }
}

int main(int argc, char **argv)
{
    static char bases[N];
    static int pairs[N][N];
    random_seed(argc, argv);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < N; i++)
            bases[i] = (char)random_below(4);
        fold(at_run_time(N), bases, pairs);
        print_checksum(pairs, N, sizeof **pairs);
    }
    return 0;
}
