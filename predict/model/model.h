/* The model and its file, described in docs/formats.md. */
#ifndef MLCC_PREDICT_MODEL_MODEL_H
#define MLCC_PREDICT_MODEL_MODEL_H

#include "base/hash.h"
#include "base/project.h"
#include "predict/model/policy_table.h"
#include "predict/model/speed_model.h"
#include "predict/model/tuned_overrides.h"

enum { MODEL_VERSION = 1 };

/* How one compiler's training functions came out under each of a list of candidates. */
struct size_model {
    struct strings candidates;
    struct scaler scaler;
    size_t count;
    const struct feature_vector *feature_vectors;
    /* For each function in turn and each candidate: its growth, in steps of SIZE_STEP. */
    const int8_t *growths;
};

#define SIZE_STEP 0.0025

/* What a promoted model was made from, so that the next retraining can be compared with it. */
struct provenance {
    struct hash bundled; /* the id of the model that it started from */
    uint64_t seed;
    uint64_t *records; /* the local ones that it trained on, by their checksums, sorted */
    size_t count;
};

struct model {
    struct speed_model speeds[FAMILY_COUNT];
    struct size_model sizes[FAMILY_COUNT];
    struct policy_table policy_table;
    struct tuned_overrides tuned_overrides;
    struct provenance provenance;
};

/* The file that the project's settings ask for, or NULL for none. A model that mlcc-retrain has
 * promoted is preferred to the bundled one, unless a plan or SOURCE_DATE_EPOCH pins the build. */
const char *model_path(const struct project *project);
/* The link to the promoted model that is in force, or NULL if there is no home. */
const char *model_promoted_path(const struct settings *settings);

/* The hash that names a model's contents, from its header alone. */
bool model_identify(const char *path, struct hash *id);
bool model_load(const char *path, struct model *model, struct hash *id);
/* The same from its bytes, which must last. `path` only names it in errors. */
bool model_decode(const struct text *file, const char *path, struct model *model, struct hash *id);
struct text model_encode(const struct model *model);
/* The id of what that returned. */
struct hash model_id(const struct text *file);

#endif
