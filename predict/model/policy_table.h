/* The evolved networks in a model. For each compiler, objective and policy there is a general
 * network, and one for each class of function. */
#ifndef MLCC_PREDICT_MODEL_POLICY_TABLE_H
#define MLCC_PREDICT_MODEL_POLICY_TABLE_H

#include "base/pack.h"
#include "predict/options/choices.h"

/* A function's class is read from its source, so that it is known before any compile. STRAIGHT has
 * no loop and no call, and CALLING has calls but reaches no loop. KERNEL has loops with no call in
 * them, and LOOPING is any other that reaches a loop. GENERAL indexes the network for all
 * classes. */
enum function_class {
    FUNCTION_CLASS_STRAIGHT,
    FUNCTION_CLASS_CALLING,
    FUNCTION_CLASS_KERNEL,
    FUNCTION_CLASS_LOOPING,
    FUNCTION_CLASS_GENERAL,
    FUNCTION_CLASS_COUNT
};
/* What decides: the compiler's own heuristic, the general network, or the network of each
 * function's class. */
enum policy_use { USE_STOCK, USE_GENERAL, USE_CLASSES, USE_COUNT };

/* The spellings in the settings, in records and in the model's file. */
extern const char *const function_class_names[FUNCTION_CLASS_COUNT], *const use_names[USE_COUNT];

/* The networks of one policy, for one compiler and objective. A zeroed struct has none. */
struct policy_set {
    bool present;
    enum policy_use default_use; /* the default: the use that did best on held-out programs */
    struct network networks[FUNCTION_CLASS_COUNT];
};

struct policy_table {
    struct policy_set of[FAMILY_COUNT][2][POLICY_COUNT]; /* the second index is 1 for size */
};

/* The class of a function with these source features. Never FUNCTION_CLASS_GENERAL. */
enum function_class function_class_of(const struct features *features);
/* The use with this name, or USE_COUNT. */
enum policy_use use_find(const char *name);
/* The network in `policy_set` for a function with these features, or NULL if the compiler's own
 * heuristic should decide. */
const struct network *policy_set_choose(const struct policy_set *policy_set, enum policy_use use,
                                        const struct features *features);

/* These write and read the table in a model's file. Nothing is written if there are no networks. */
void policy_table_pack(struct text *out, const struct policy_table *policy_table);
void policy_table_unpack(struct unpacker *in, struct policy_table *policy_table);

#endif
