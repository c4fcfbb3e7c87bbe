#include "measure/checkpoint.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "measure/run/executor.h"

#include <unistd.h>

/* On disk, an entry is its key, its cost, the result's length, the result, and a hash of all four.
 */
struct checkpoint_entry {
    struct hash key;
    float cost;
    size_t start, length;
    bool used_up;
};

static bool read_entry(const struct checkpoint *checkpoint, struct unpacker *in,
                       struct checkpoint_entry *entry)
{
    const char *const first = in->at;
    *entry = (struct checkpoint_entry){.key = unpack_hash(in)};
    entry->cost = unpack_float(in);
    entry->length = unpack_count(in, 1);
    entry->start = (size_t)(in->at - checkpoint->contents.data);
    unpack_bytes(in, entry->length);
    const struct hash checksum = hash_bytes(first, (size_t)(in->at - first));
    return hash_equal(unpack_hash(in), checksum) && !in->failed;
}

void checkpoint_open(const char *path, double since, struct checkpoint *checkpoint)
{
    *checkpoint = (struct checkpoint){.path = path, .since = since};
    text_reserve(&checkpoint->contents, 1);
    if (!path)
        return;
    file_read(path, &checkpoint->contents);
    struct unpacker in = {checkpoint->contents.data, checkpoint->contents.length, false};
    size_t sound = 0;
    for (struct checkpoint_entry entry; read_entry(checkpoint, &in, &entry);
         sound = checkpoint->contents.length - in.left)
        *ARENA_PUSH(checkpoint->entries, checkpoint->count) = entry;
    if (sound < checkpoint->contents.length && truncate(path, (off_t)sound) != 0)
        unlink(path);
}

double checkpoint_now(const struct checkpoint *checkpoint)
{
    return checkpoint->spent + executor.now() - checkpoint->since;
}

static struct unpacker take_result(struct checkpoint *checkpoint,
                                   const struct checkpoint_entry *entry)
{
    checkpoint->cost = entry->cost;
    checkpoint->spent += entry->cost;
    checkpoint->since = executor.now();
    return (struct unpacker){checkpoint->contents.data + entry->start, entry->length, false};
}

static struct checkpoint_entry *find_entry(const struct checkpoint *checkpoint, struct hash key)
{
    for (struct checkpoint_entry *it = checkpoint->entries;
         it < checkpoint->entries + checkpoint->count; it++)
        if (!it->used_up && hash_equal(it->key, key))
            return it;
    return NULL;
}

bool checkpoint_has(const struct checkpoint *checkpoint, struct hash key)
{
    return find_entry(checkpoint, key) != NULL;
}

bool checkpoint_lookup(struct checkpoint *checkpoint, struct hash key, struct unpacker *result)
{
    struct checkpoint_entry *const entry = find_entry(checkpoint, key);
    if (!entry)
        return false;
    entry->used_up = true;
    checkpoint->reused++;
    *result = take_result(checkpoint, entry);
    return true;
}

bool checkpoint_store(struct checkpoint *checkpoint, struct hash key, const struct text *text,
                      struct unpacker *result)
{
    struct text *const out = &checkpoint->contents;
    if (!checkpoint->path)
        out->length = 0;
    const size_t first = out->length;
    const float cost = (float)(executor.now() - checkpoint->since);
    pack_hash(out, key);
    pack_float(out, cost);
    pack_number(out, text->length, 4);
    const struct checkpoint_entry entry = {key, cost, out->length, text->length, true};
    text_append(out, text->data, text->length);
    pack_hash(out, hash_bytes(out->data + first, out->length - first));
    *result = take_result(checkpoint, &entry);
    return !checkpoint->path ||
           file_append(checkpoint->path, out->data + first, out->length - first);
}
