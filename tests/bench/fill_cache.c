/* fill_cache COUNT: adds that many entries of a function's size to the decision cache. */
#include "base/arena.h"
#include "base/process/signals.h"
#include "cache/decisions/cache.h"

enum { ENTRY_BYTES = 600, PER_COMMIT = 20000 };

int main(int argc, char **argv)
{
    uint64_t count;
    if (argc != 2 || !string_to_number(argv[1], &count))
        return 2;
    signals_take();
    struct settings settings;
    settings_load(&settings);
    const struct text value = {.data = arena_alloc(ENTRY_BYTES + 1, 1), .length = ENTRY_BYTES};
    for (uint64_t done = 0; done < count;) {
        struct cache cache = cache_of(&settings, true);
        for (const uint64_t end = done + PER_COMMIT; done < end && done < count; done++)
            cache_put(&cache, cache_key(TABLE_FUNCTION, (struct hash){done, 0}), value);
        if (!cache_flush(&cache))
            return 1;
    }
    return 0;
}
