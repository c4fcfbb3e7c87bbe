/* The best local alignment of two DNA sequences, by dynamic programming over a single row. */
#include "kernel.h"

#include <string.h>

enum { LENGTH = 2000, MATCH = 3, MISMATCH = -2, GAP = -3, ROUNDS = 22 };

static int larger(int a, int b)
{
    return a > b ? a : b;
}

/* `row` has room for one more score than `b` has letters. */
int best_score(const char *a, const char *b, int *row)
{
    const size_t length = strlen(b);
    int best = 0;
    memset(row, 0, (length + 1) * sizeof *row);
    for (; *a; a++) {
        int diagonal = 0;
        for (size_t j = 1; j <= length; j++) {
            const int paired = diagonal + (*a == b[j - 1] ? MATCH : MISMATCH);
            diagonal = row[j];
            row[j] = larger(larger(paired, 0), larger(row[j], row[j - 1]) + GAP);
            best = larger(best, row[j]);
        }
    }
    return best;
}

int main(int argc, char **argv)
{
    static char a[LENGTH + 1];
    static char b[LENGTH + 1];
    static int row[LENGTH + 1];
    int scores[ROUNDS];
    random_seed(argc, argv);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < LENGTH; i++) {
            a[i] = "ACGT"[random_below(4)];
            b[i] = "ACGT"[random_below(4)];
        }
        scores[round] = best_score(a, b, row);
    }
    print_checksum(scores, ROUNDS, sizeof *scores);
    print_checksum(row, LENGTH + 1, sizeof *row);
    return 0;
}
