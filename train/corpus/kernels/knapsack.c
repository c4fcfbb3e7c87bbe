/* The 0/1 knapsack problem, by dynamic programming from one row of a table to the next. */
#include "kernel.h"

enum { ITEMS = 200, ROUNDS = 390 };

struct item {
    int weight, value;
};

static void pack(const struct item *items, int capacity, int **best)
{
    for (int i = 0; i < ITEMS; i++) {
        for (int room = 0; room <= capacity; room++) {
            int value = best[i][room];
            if (items[i].weight <= room) {
                const int with = best[i][room - items[i].weight] + items[i].value;
                value = with > value ? with : value;
            }
            best[i + 1][room] = value;
        }
    }
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int capacity = at_run_time(3000);
    struct item items[ITEMS];
    int *best[ITEMS + 1];
    for (int i = 0; i <= ITEMS; i++)
        best[i] = allocate(capacity + 1, sizeof **best);
    int answers[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < ITEMS; i++) {
            items[i].weight = 1 + random_below(120);
            items[i].value = items[i].weight + random_below(50);
        }
        pack(items, capacity, best);
        answers[round] = best[ITEMS][capacity];
    }
    print_checksum(answers, ROUNDS, sizeof *answers);
    print_checksum(best[ITEMS], capacity + 1, sizeof **best);
    for (int i = 0; i <= ITEMS; i++)
        free(best[i]);
    return 0;
}
