/* The whole model, and its file, which docs/internals/formats.md describes. It has two parts for
 * speed for each compiler, a part for size for each size_target, one for links, the evolved
 * networks, and the results of local tunes. */
#ifndef MLCC_PREDICT_MODEL_MODEL_H
#define MLCC_PREDICT_MODEL_MODEL_H

#include "base/hash.h"
#include "base/project.h"
#include "predict/model/link_model.h"
#include "predict/model/policy_table.h"
#include "predict/model/size_target.h"
#include "predict/model/speed_model.h"
#include "predict/model/tuned_overrides.h"

enum { MODEL_VERSION = 1 };

/* The size model of one target: how much each candidate option grew each training function.
 * predict/model/size.h predicts from it. */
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
    struct speed_model speeds[BASE_COUNT][FAMILY_COUNT];
    struct size_model sizes[SIZE_TARGET_COUNT];
    struct link_model link;
    struct policy_table policy_table;
    struct tuned_overrides tuned_overrides;
    struct provenance provenance;
};

/* The size model for a compiler, by its name. A model from before there was one for Thumb has GCC's
 * in its place. */
const struct size_model *model_for_size(const struct model *model, const char *compiler);

/* The file that the project's settings ask for, or NULL for none. A model that mlcc-retrain has
 * promoted is preferred to the bundled one, unless a plan or SOURCE_DATE_EPOCH pins the build. */
const char *model_path(const struct project *project);
/* The link to the promoted model that is in force, or NULL if there is no home. */
const char *model_promoted_path(const struct settings *settings);

/* Sets `id` to the hash of a model's contents, reading only the file's header. This and the next
 * two set the last error on failure. */
bool model_identify(const char *path, struct hash *id);
/* Reads the file at `path` into `model`, in the arena, and sets `id`. */
bool model_load(const char *path, struct model *model, struct hash *id);
/* Like model_load(), from the file's bytes, which must outlive `model`. `path` only names it in
 * errors. */
bool model_decode(const struct text *file, const char *path, struct model *model, struct hash *id);
/* The bytes of the model's file, in the arena. */
struct text model_encode(const struct model *model);
/* The id of a file that model_encode() returned. */
struct hash model_id(const struct text *file);

#endif
