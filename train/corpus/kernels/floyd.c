/* The shortest paths between all pairs of a graph's nodes, by Floyd and Warshall's method. */
#include "kernel.h"

enum { FAR = 1000000, ROUNDS = 8 };

static void shorten(int n, int distance[n][n])
{
    for (int via = 0; via < n; via++)
        for (int from = 0; from < n; from++)
            for (int to = 0; to < n; to++)
                if (distance[from][via] + distance[via][to] < distance[from][to])
                    distance[from][to] = distance[from][via] + distance[via][to];
}

int main(int argc, char **argv)
{
    random_seed(argc, argv);
    const int n = at_run_time(310);
    int(*const distance)[n] = allocate(n, sizeof *distance);
    for (int round = 0; round < ROUNDS; round++) {
        for (int from = 0; from < n; from++) {
            for (int to = 0; to < n; to++)
                distance[from][to] = random_below(10) == 0 ? 1 + random_below(1000) : FAR;
            distance[from][from] = 0;
        }
        shorten(n, distance);
        print_checksum(distance, n, sizeof *distance);
    }
    free(distance);
    return 0;
}
