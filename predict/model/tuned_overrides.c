#include "predict/model/tuned_overrides.h"

#include <stdlib.h>

/* The key, the share, and the places of three texts. */
enum { LESSON_BYTES = 8 + 4 + 3 * 4 };

uint64_t lesson_key(const char *name, const char *hash)
{
    struct hash key = {0};
    hash_add_string(&key, name);
    hash_add_string(&key, hash);
    return key.low;
}

uint64_t lesson_key_for(uint64_t function, const char *compiler, const char *objective,
                        const char *level)
{
    struct hash key = {function, 0};
    hash_add_string(&key, compiler);
    hash_add_string(&key, objective);
    hash_add_string(&key, level);
    return key.low;
}

static void pack_text(struct text *out, struct strings *texts, const char *text)
{
    const size_t index = strings_index(texts, text ? text : "");
    if (index == texts->count)
        strings_add(texts, text ? text : "");
    pack_number(out, index, 4);
}

static const char *unpack_text(struct unpacker *in, const struct strings *texts)
{
    const uint64_t index = unpack_number(in, 4);
    return index < texts->count ? texts->items[index] : "";
}

struct lessons lessons_make(const struct lesson *items, size_t count)
{
    struct lessons lessons = {.count = count};
    struct text packed = {0};
    for (const struct lesson *it = items; it < items + count; it++) {
        pack_number(&packed, it->key, 8);
        pack_float(&packed, it->share);
        pack_text(&packed, &lessons.texts, it->flags);
        pack_text(&packed, &lessons.texts, it->file_flags);
        pack_text(&packed, &lessons.texts, it->note);
    }
    lessons.packed = packed.data;
    return lessons;
}

static int compare_key(const void *key, const void *packed)
{
    const uint64_t a = *(const uint64_t *)key;
    const uint64_t b = unpack_number(&(struct unpacker){packed, 8, false}, 8);
    return (a > b) - (a < b);
}

bool lessons_find(const struct lessons *lessons, uint64_t key, struct lesson *found)
{
    const char *const packed = lessons->count > 0 ? bsearch(&key, lessons->packed, lessons->count,
                                                            LESSON_BYTES, compare_key)
                                                  : NULL;
    if (!packed)
        return false;
    struct unpacker in = {packed, LESSON_BYTES, false};
    found->key = unpack_number(&in, 8);
    found->share = unpack_finite(&in);
    found->flags = unpack_text(&in, &lessons->texts);
    found->file_flags = unpack_text(&in, &lessons->texts);
    found->note = unpack_text(&in, &lessons->texts);
    return !in.failed;
}

void lessons_pack(struct text *out, const struct lessons *lessons)
{
    pack_strings(out, &lessons->texts);
    pack_number(out, lessons->count, 4);
    text_append(out, lessons->packed, lessons->count * LESSON_BYTES);
}

void lessons_unpack(struct unpacker *in, struct lessons *lessons)
{
    lessons->texts = unpack_strings(in);
    lessons->count = unpack_count(in, LESSON_BYTES);
    lessons->packed = unpack_bytes(in, lessons->count * LESSON_BYTES);
}
