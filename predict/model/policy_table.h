/* The evolved networks in a model. */
#ifndef MLCC_PREDICT_MODEL_POLICY_TABLE_H
#define MLCC_PREDICT_MODEL_POLICY_TABLE_H

#include "base/pack.h"
#include "predict/decision/choices.h"

/* A function's class is read from its source, so that it is known before any compile. */
enum role { ROLE_STRAIGHT, ROLE_CALLING, ROLE_KERNEL, ROLE_LOOPING, ROLE_GENERAL, ROLE_COUNT };
enum use { USE_STOCK, USE_GENERAL, USE_CLASSES, USE_COUNT };

/* As in the settings, in records and in the model's file. */
extern const char *const role_names[ROLE_COUNT], *const use_names[USE_COUNT];

/* The networks of one policy, for one compiler and objective. A zeroed struct has none. */
struct troupe {
    bool present;
    enum use usual; /* the one that won on programs that they had not seen */
    struct network networks[ROLE_COUNT];
};

struct repertoire {
    struct troupe of[FAMILY_COUNT][2][POLICY_COUNT]; /* the second index is 1 for size */
};

/* Never ROLE_GENERAL. */
enum role role_of(const struct features *features);
/* USE_COUNT if it is none of the names. */
enum use use_find(const char *name);
/* NULL for the stock heuristic. */
const struct network *troupe_cast(const struct troupe *troupe, enum use use,
                                  const struct features *features);

/* Writes nothing if there are no networks. */
void repertoire_pack(struct text *out, const struct repertoire *repertoire);
void repertoire_unpack(struct unpacker *in, struct repertoire *repertoire);

#endif
