/* app [ROUNDS [THREADS]]: a program for the tests to tune. */
#include "app.h"

#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

enum { BYTES = 4096, MOST_THREADS = 4 };

static long rounds = 12000;
static volatile int length = BYTES;

static void *work(void *result)
{
    unsigned char a[BYTES];
    unsigned char b[BYTES];
    unsigned sum = 0;
    fill(a, BYTES, 1);
    fill(b, BYTES, 2);
    for (long i = 0; i < rounds; i++) {
        blend(a, b, length);
        sum = sum * 31 + total(a, length);
    }
    *(unsigned *)result = rounds < 0 ? (unsigned)describe(a, length, (int)-rounds) : sum;
    return NULL;
}

/* In simulated time, has the simulator report the work, and does only a little of it. See
 * tests/fake/simulation.h. */
static int simulate(char *simulator, long threads, char **environment)
{
    char numbers[2][24];
    char *const arguments[] = {simulator, numbers[0], numbers[1], NULL};
    snprintf(numbers[0], sizeof numbers[0], "%ld", rounds);
    snprintf(numbers[1], sizeof numbers[1], "%ld", threads);
    rounds /= 100;
    pid_t pid = 0;
    int status = 1;
    if (posix_spawn(&pid, simulator, NULL, NULL, arguments, environment) == 0)
        waitpid(pid, &status, 0);
    return status;
}

int main(int argc, char **argv, char **environment)
{
    pthread_t threads[MOST_THREADS];
    unsigned results[MOST_THREADS];
    const long count = argc > 2 ? strtol(argv[2], NULL, 10) % (MOST_THREADS + 1) : 0;
    if (argc > 1)
        rounds = strtol(argv[1], NULL, 10);
    char *const simulator = getenv("SIMULATOR");
    if (simulator && simulate(simulator, count, environment) != 0)
        return 1;
    for (long i = 0; i < count; i++)
        if (pthread_create(&threads[i], NULL, work, &results[i]) != 0)
            return 1;
    for (long i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    if (count <= 0)
        work(results);
    printf("%u\n", results[0]);
    return 0;
}
