#include "profile/gcda_reader.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/pack.h"
#include "predict/profile_format/gcda_tags.h"

#include <stdlib.h>

enum { MOST_COUNTERS = 1 << 24 };

static int compare_functions(const void *left, const void *right)
{
    const uint32_t a = ((const struct gcda_function *)left)->ident;
    const uint32_t b = ((const struct gcda_function *)right)->ident;
    return (a > b) - (a < b);
}

/* A negative length stands for that many bytes of zeros, which are not stored. */
static struct counter_list read_counters(struct unpacker record, int64_t length)
{
    const size_t count = (size_t)llabs(length) / sizeof(int64_t);
    struct counter_list list = {.count = count <= MOST_COUNTERS ? count : 0};
    list.values = arena_alloc(list.count, sizeof *list.values);
    for (size_t i = 0; length > 0 && i < list.count; i++)
        list.values[i] = (int64_t)unpack_number(&record, 8);
    return list;
}

struct gcda gcda_read(const char *path)
{
    struct text contents = {0};
    struct gcda gcda = {0};
    file_read(path, &contents);
    struct unpacker in = {contents.data, contents.length, false};
    if (unpack_number(&in, 4) != GCDA_MAGIC)
        return gcda;
    for (int word = 0; word < 3; word++)
        unpack_number(&in, 4); /* the version, a time stamp and a checksum */
    for (;;) {
        const uint32_t tag = (uint32_t)unpack_number(&in, 4);
        gcda.is_whole = tag == 0 && !in.failed && in.left == 0;
        const int64_t length = (int32_t)unpack_number(&in, 4);
        struct unpacker record = {in.at, length > 0 ? (size_t)length : 0, false};
        if (in.failed || record.left > in.left)
            break;
        in.at += record.left;
        in.left -= record.left;
        const uint32_t kind = (tag - GCDA_TAG_FIRST_COUNTER) / GCDA_TAG_STEP;
        if (tag == GCDA_TAG_FUNCTION && length > 0) {
            struct gcda_function *const function = ARENA_PUSH(gcda.functions, gcda.count);
            function->ident = (uint32_t)unpack_number(&record, 4);
            unpack_number(&record, 4); /* a checksum of its place in the source */
            function->counters.graph_checksum = (uint32_t)unpack_number(&record, 4);
        } else if (kind < GCC_KIND_COUNT && gcda.count > 0) {
            gcda.functions[gcda.count - 1].counters.of[kind] = read_counters(record, length);
        }
    }
    if (gcda.count > 1)
        qsort(gcda.functions, gcda.count, sizeof *gcda.functions, compare_functions);
    return gcda;
}

const struct gcc_counters *gcda_find(const struct gcda *gcda, uint32_t ident)
{
    const struct gcda_function key = {.ident = ident};
    const struct gcda_function *const found =
        gcda->count > 0 ? bsearch(&key, gcda->functions, gcda->count, sizeof key, compare_functions)
                        : NULL;
    return found ? &found->counters : NULL;
}
