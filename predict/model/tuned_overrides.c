#include "predict/model/tuned_overrides.h"
#include "predict/options/choices_text.h"

#include <stdlib.h>

/* The key, the share, and the places of three texts. */
enum { TUNED_OVERRIDE_BYTES = 8 + 4 + 3 * 4 };

uint64_t tuned_override_key(const char *name, const char *hash)
{
    struct hash key = {0};
    hash_add_string(&key, name);
    hash_add_string(&key, hash);
    return key.low;
}

uint64_t tuned_override_key_for(uint64_t function, const char *compiler, const char *objective,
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

struct tuned_overrides tuned_overrides_make(const struct tuned_override *items, size_t count)
{
    struct tuned_overrides tuned_overrides = {.count = count};
    struct text packed = {0};
    for (const struct tuned_override *it = items; it < items + count; it++) {
        pack_number(&packed, it->key, 8);
        pack_float(&packed, it->share);
        pack_text(&packed, &tuned_overrides.texts,
                  it->choices ? choices_to_string(it->choices) : "");
        pack_text(&packed, &tuned_overrides.texts,
                  it->file_choices ? choices_to_string(it->file_choices) : "");
        pack_text(&packed, &tuned_overrides.texts, it->note);
    }
    tuned_overrides.packed = packed.data;
    return tuned_overrides;
}

static int compare_key(const void *key, const void *packed)
{
    const uint64_t a = *(const uint64_t *)key;
    const uint64_t b = unpack_number(&(struct unpacker){packed, 8, false}, 8);
    return (a > b) - (a < b);
}

bool tuned_overrides_find(const struct tuned_overrides *tuned_overrides, uint64_t key,
                          struct tuned_override *found)
{
    const char *const packed = tuned_overrides->count > 0
                                   ? bsearch(&key, tuned_overrides->packed, tuned_overrides->count,
                                             TUNED_OVERRIDE_BYTES, compare_key)
                                   : NULL;
    if (!packed)
        return false;
    struct unpacker in = {packed, TUNED_OVERRIDE_BYTES, false};
    found->key = unpack_number(&in, 8);
    found->share = unpack_finite(&in);
    struct choices choices;
    if (!choices_parse(SCOPE_FUNCTION, unpack_text(&in, &tuned_overrides->texts), &choices))
        return false;
    found->choices = choices_copy(&choices);
    const bool known =
        choices_parse(SCOPE_FILE, unpack_text(&in, &tuned_overrides->texts), &choices);
    found->file_choices = known ? choices_copy(&choices) : NULL;
    found->note = unpack_text(&in, &tuned_overrides->texts);
    return !in.failed;
}

void tuned_overrides_pack(struct text *out, const struct tuned_overrides *tuned_overrides)
{
    pack_strings(out, &tuned_overrides->texts);
    pack_number(out, tuned_overrides->count, 4);
    text_append(out, tuned_overrides->packed, tuned_overrides->count * TUNED_OVERRIDE_BYTES);
}

void tuned_overrides_unpack(struct unpacker *in, struct tuned_overrides *tuned_overrides)
{
    tuned_overrides->texts = unpack_strings(in);
    tuned_overrides->count = unpack_count(in, TUNED_OVERRIDE_BYTES);
    tuned_overrides->packed = unpack_bytes(in, tuned_overrides->count * TUNED_OVERRIDE_BYTES);
}
