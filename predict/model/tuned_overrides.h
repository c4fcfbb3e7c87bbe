/* What tunes and runs measured for particular functions, which overrides the model's predictions
 * for them. A function is recognised by its name and hash, in any checkout. Only a model from
 * mlcc-retrain has overrides; the bundled one has none. */
#ifndef MLCC_PREDICT_MODEL_TUNED_OVERRIDES_H
#define MLCC_PREDICT_MODEL_TUNED_OVERRIDES_H

#include "base/pack.h"
#include "predict/options/choices.h"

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
    const void *packed; /* the overrides as in the model's file, sorted by key */
};

/* The key under which a function's share of the time is stored. With the name and hash of a
 * source, it is the key of the entry that says that a program with that source has been sampled. */
uint64_t tuned_override_key(const char *name, const char *hash);
/* Takes the place of the hash, with a unit's name, for the entry that says that it has functions
 * with choices from a tune. */
#define OVERRIDE_TUNED_FILE "tuned"
/* The key under which its choices for one compiler, objective and level are stored. `function` is
 * from tuned_override_key(). */
uint64_t tuned_override_key_for(uint64_t function, const char *compiler, const char *objective,
                                const char *level);

/* Packs the items into a table in the arena. They must be sorted by key, with no key twice. */
struct tuned_overrides tuned_overrides_make(const struct tuned_override *items, size_t count);
/* Fills in `found`, in the arena. False if there is no such key, or if its choices cannot be
 * read. */
bool tuned_overrides_find(const struct tuned_overrides *tuned_overrides, uint64_t key,
                          struct tuned_override *found);

void tuned_overrides_pack(struct text *out, const struct tuned_overrides *tuned_overrides);
void tuned_overrides_unpack(struct unpacker *in, struct tuned_overrides *tuned_overrides);

#endif
