#include "tune/checkpoint.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"

#include <unistd.h>

/* On disk: the question, the cost, the answer's length, the answer, and a hash of all four. */
struct memo_entry {
    struct hash question;
    float cost;
    size_t start, length;
    bool given;
};

static bool read_entry(const struct memo *memo, struct unpacker *in, struct memo_entry *entry)
{
    const char *const first = in->at;
    *entry = (struct memo_entry){.question = unpack_hash(in)};
    entry->cost = unpack_float(in);
    entry->length = unpack_count(in, 1);
    entry->start = (size_t)(in->at - memo->contents.data);
    unpack_bytes(in, entry->length);
    const struct hash checksum = hash_bytes(first, (size_t)(in->at - first));
    return hash_equal(unpack_hash(in), checksum) && !in->failed;
}

void memo_open(const char *path, double since, struct memo *memo)
{
    *memo = (struct memo){.path = path, .since = since};
    text_reserve(&memo->contents, 1);
    file_read(path, &memo->contents);
    struct unpacker in = {memo->contents.data, memo->contents.length, false};
    size_t sound = 0;
    for (struct memo_entry entry; read_entry(memo, &in, &entry);
         sound = memo->contents.length - in.left)
        *ARENA_PUSH(memo->entries, memo->count) = entry;
    if (sound < memo->contents.length && truncate(path, (off_t)sound) != 0)
        unlink(path);
}

static struct unpacker give(struct memo *memo, const struct memo_entry *entry)
{
    memo->cost = entry->cost;
    memo->spent += entry->cost;
    memo->since = clock_seconds();
    return (struct unpacker){memo->contents.data + entry->start, entry->length, false};
}

bool memo_recall(struct memo *memo, struct hash question, struct unpacker *answer)
{
    for (size_t i = 0; i < memo->count; i++) {
        struct memo_entry *const entry = &memo->entries[i];
        if (!entry->given && hash_equal(entry->question, question)) {
            entry->given = true;
            memo->recalled++;
            *answer = give(memo, entry);
            return true;
        }
    }
    return false;
}

bool memo_note(struct memo *memo, struct hash question, const struct text *text,
               struct unpacker *answer)
{
    struct text *const out = &memo->contents;
    const size_t first = out->length;
    const float cost = (float)(clock_seconds() - memo->since);
    pack_hash(out, question);
    pack_float(out, cost);
    pack_number(out, text->length, 4);
    const struct memo_entry entry = {question, cost, out->length, text->length, true};
    text_append(out, text->data, text->length);
    pack_hash(out, hash_bytes(out->data + first, out->length - first));
    *answer = give(memo, &entry);
    return file_append(memo->path, out->data + first, out->length - first);
}
