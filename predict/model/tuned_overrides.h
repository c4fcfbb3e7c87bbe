/* What tunes and runs showed about particular functions, known again by their names and hashes in
 * any checkout. Only a model from mlcc-retrain has any; the bundled one knows no program. */
#ifndef MLCC_PREDICT_MODEL_TUNED_OVERRIDES_H
#define MLCC_PREDICT_MODEL_TUNED_OVERRIDES_H

#include "base/pack.h"
#include "predict/decision/choices.h"

struct tuned_override {
    uint64_t key;
    float share; /* of its program's time */
    /* What won a tune for the function and for its file. NULL means that it is best left alone. */
    const struct choices *choices, *file_choices;
    const char *note;
};

/* A zeroed struct has none. */
struct tuned_overrides {
    struct strings texts;
    size_t count;
    const void *packed; /* by key */
};

/* The key of a function's share, and that of its decision for one way of compiling it. */
uint64_t tuned_override_key(const char *name, const char *hash);
uint64_t tuned_override_key_for(uint64_t function, const char *compiler, const char *objective,
                                const char *level);

/* `items` are sorted by key, and no key comes twice. */
struct tuned_overrides tuned_overrides_make(const struct tuned_override *items, size_t count);
bool tuned_overrides_find(const struct tuned_overrides *tuned_overrides, uint64_t key,
                          struct tuned_override *found);

void tuned_overrides_pack(struct text *out, const struct tuned_overrides *tuned_overrides);
void tuned_overrides_unpack(struct unpacker *in, struct tuned_overrides *tuned_overrides);

#endif
