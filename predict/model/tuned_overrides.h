/* What tunes and runs showed about particular functions, known again by their names and hashes in
 * any checkout. Only a model from mlcc-retrain has any; the bundled one knows no program. */
#ifndef MLCC_PREDICT_MODEL_TUNED_OVERRIDES_H
#define MLCC_PREDICT_MODEL_TUNED_OVERRIDES_H

#include "base/pack.h"

struct lesson {
    uint64_t key;
    float share; /* of its program's time */
    /* From a tune. The flags may be empty: the function is best left alone. */
    const char *flags, *file_flags, *note;
};

/* A zeroed struct has none. */
struct lessons {
    struct strings texts;
    size_t count;
    const void *packed; /* by key */
};

/* The key of a function's share, and that of its decision for one way of compiling it. */
uint64_t lesson_key(const char *name, const char *hash);
uint64_t lesson_key_for(uint64_t function, const char *compiler, const char *objective,
                        const char *level);

/* `items` are sorted by key, and no key comes twice. */
struct lessons lessons_make(const struct lesson *items, size_t count);
bool lessons_find(const struct lessons *lessons, uint64_t key, struct lesson *found);

void lessons_pack(struct text *out, const struct lessons *lessons);
void lessons_unpack(struct unpacker *in, struct lessons *lessons);

#endif
