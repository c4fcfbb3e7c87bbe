/* Maps, fills and unmaps arenas in several threads, and fails if one is not zeroed or overlaps
 * another. Then prints whether the kernel may use huge pages for a late arena, for a large mapping,
 * and for one that is only reserved. */
#include "eligible.h"

#include <pthread.h>
#include <sys/mman.h>

enum { THREADS = 4, KEPT = 6, ROUNDS = 60 };

static char *map(size_t size, int flags)
{
    char *const arena =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
    if (arena == MAP_FAILED)
        abort();
    return arena;
}

static void expect_filled(const char *arena, size_t size, char value)
{
    if (arena[0] != value || memcmp(arena, arena + 1, size - 1) != 0)
        abort();
}

static void *use_arenas(void *mark)
{
    char *arenas[KEPT] = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        const size_t slot = round % KEPT;
        const size_t size = 270001 + slot * 150000;
        const char value = (char)(*(const char *)mark + (int)slot);
        if (arenas[slot]) {
            expect_filled(arenas[slot], size, value);
            munmap(arenas[slot], size);
        }
        arenas[slot] = map(size, 0);
        expect_filled(arenas[slot], size, 0);
        memset(arenas[slot], value, size);
    }
    return NULL;
}

int main(void)
{
    static char marks[THREADS] = {10, 20, 30, 40};
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, use_arenas, &marks[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    const char *const arena = map(3 << 19, 0);
    printf("%d %d %d\n", is_eligible(arena), is_eligible(map(8 << 20, 0)),
           is_eligible(map(8 << 20, MAP_NORESERVE)));
    return 0;
}
