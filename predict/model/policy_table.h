/* The evolved networks in a model. */
#ifndef MLCC_PREDICT_MODEL_POLICY_TABLE_H
#define MLCC_PREDICT_MODEL_POLICY_TABLE_H

#include "base/pack.h"
#include "predict/decision/choices.h"

/* A function's class is read from its source, so that it is known before any compile. */
enum function_class {
    FUNCTION_CLASS_STRAIGHT,
    FUNCTION_CLASS_CALLING,
    FUNCTION_CLASS_KERNEL,
    FUNCTION_CLASS_LOOPING,
    FUNCTION_CLASS_GENERAL,
    FUNCTION_CLASS_COUNT
};
enum use { USE_STOCK, USE_GENERAL, USE_CLASSES, USE_COUNT };

/* As in the settings, in records and in the model's file. */
extern const char *const function_class_names[FUNCTION_CLASS_COUNT], *const use_names[USE_COUNT];

/* The networks of one policy, for one compiler and objective. A zeroed struct has none. */
struct policy_set {
    bool present;
    enum use usual; /* the one that won on programs that they had not seen */
    struct network networks[FUNCTION_CLASS_COUNT];
};

struct policy_table {
    struct policy_set of[FAMILY_COUNT][2][POLICY_COUNT]; /* the second index is 1 for size */
};

/* Never FUNCTION_CLASS_GENERAL. */
enum function_class function_class_of(const struct features *features);
/* USE_COUNT if it is none of the names. */
enum use use_find(const char *name);
/* NULL for the stock heuristic. */
const struct network *policy_set_choose(const struct policy_set *policy_set, enum use use,
                                        const struct features *features);

/* Writes nothing if there are no networks. */
void policy_table_pack(struct text *out, const struct policy_table *policy_table);
void policy_table_unpack(struct unpacker *in, struct policy_table *policy_table);

#endif
