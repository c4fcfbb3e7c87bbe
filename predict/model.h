/* The probabilistic nearest-neighbour model and its file, described in docs/formats.md. */
#ifndef MLCC_PREDICT_MODEL_H
#define MLCC_PREDICT_MODEL_H

#include "base/hash.h"
#include "base/project.h"
#include "predict/knobs.h"
#include "predict/space.h"

enum { MODEL_VERSION = 1 };

/* What the trials of one function said about one choice. All zeros if it was never tried. */
struct effect {
    float good;   /* how likely a good solution is to have it, less a half */
    float gain;   /* the log of the speed-up that it brings */
    float growth; /* the log of the factor by which it grows the code */
};

/* A function of a training program. */
struct example {
    struct point point;
    float share; /* of its program's time */
};

/* One that ran long enough to time decisions on. */
struct measured_example {
    const char *name; /* "program:function" */
    size_t example;
    float stake; /* how much its best choice gains, and so how much its distribution says */
    struct effect effects[KNOB_COUNT][KNOB_MOST_CHOICES];
};

/* How neighbours become a decision; see neighbours.c. */
struct policy {
    float neighbours, share_neighbours;
    float least_gain;      /* that a choice must bring */
    float gain_per_growth; /* and beyond that, for each unit of growth */
    float price;           /* the share of a program's time that a kilobyte of code must save */
};

/* How one compiler's training functions came out under each of a list of candidates. */
struct size_model {
    struct strings candidates;
    struct space space;
    size_t count;
    const struct point *points;
    /* For each function in turn and each candidate: its growth, in steps of SIZE_STEP. */
    const int8_t *growths;
};

#define SIZE_STEP 0.0025

struct model {
    const char *compiler; /* that speed was measured with */
    struct policy policy;
    struct space space;
    struct example *examples;
    size_t example_count;
    struct measured_example *measured;
    size_t measured_count;
    struct size_model sizes[FAMILY_COUNT];
};

/* The file that the project's settings ask for, or NULL for none. A model that mlcc-retrain has
 * promoted is preferred to the bundled one, unless a plan or SOURCE_DATE_EPOCH pins the build. */
const char *model_path(const struct project *project);
/* Where a promoted model goes, or NULL if there is no home. */
const char *model_promoted_path(const struct settings *settings);

/* The hash that names a model's contents, from its header alone. */
bool model_identify(const char *path, struct hash *id);
bool model_load(const char *path, struct model *model, struct hash *id);
struct text model_encode(const struct model *model);

#endif
