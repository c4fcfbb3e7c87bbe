/* What a feedback record says about one function. In a stored record it is one line. A string that
 * is absent is NULL, and a number that is absent is 0. */
#ifndef MLCC_CACHE_FEEDBACK_FUNCTION_RECORD_H
#define MLCC_CACHE_FEEDBACK_FUNCTION_RECORD_H

#include "extract/schema.h"
#include "predict/options/decision.h"

/* The name of an entry that stands for a whole file. Its choices are those of a file. */
#define RECORD_WHOLE_FILE "*"

struct function_record {
    /* Which function it is. */
    const char *unit; /* its source, if the record is about several */
    const char *name;
    const char *hash;   /* of its preprocessed tokens */
    const char *sketch; /* only in a tune: their similarity hash, as in a plan */
    uint64_t line;
    uint64_t shared; /* 1 if any unit may emit it, and the linker keeps one copy */
    struct features features;

    /* Its decision, and the reasons for it. */
    const struct choices *choices;      /* as applied; NULL if nothing was changed */
    const struct choices *file_choices; /* in a tuned build, the inlining settings of its file */
    enum origin origin;
    const char *note;                     /* why, for a person */
    const char *attribution, *neighbours; /* as in `struct prediction` */
    uint64_t evolved;                     /* 1 if a network chose its order of passes */
    uint64_t tuned;                       /* 1 if the decision is a tuned line of the plan */
    uint64_t learnt;     /* 1 if the model took the decision from a tune of this very function */
    uint64_t cached;     /* 1 if the decision came from the cache */
    uint64_t ineligible; /* 1 if the probe found that it must stay as it is */
    uint64_t
        edited; /* 1 if it has that line, though its code or its compile is not as it was tuned */
    uint64_t stale;      /* 1 if it has changed too much for its tuned line to hold */
    uint64_t gain;       /* predicted, in millionths of its own time */
    uint64_t share;      /* predicted, in millionths of the program's time */
    uint64_t confidence; /* in millionths, that the decision helps rather than hurts */

    /* What was measured. */
    const char *code; /* a hash of its machine code */
    uint64_t size;    /* bytes of code as built, clones included */
    /* With GCC at -Os: the bytes of its largest clone's stack frame, as built and in the probe. */
    uint64_t frame_size, base_frame_size;
    uint64_t samples;      /* how often the sampler found it running */
    uint64_t base_samples; /* the same in the build that it was compared with */
    const char *sizes; /* in a sweep, its size under each candidate, or 0; separated by commas */
    const char *trace; /* as in predict/protocol/plugin_protocol.h; only while networks evolve */
};

/* Appends the function's line to `out`, without a line end. */
void function_record_write(const struct function_record *function, struct text *out);
/* Reads such a line in place, so the function's strings point into it. Fails, setting the last
 * error, if the line is malformed. `invalid` is as for record_fields_parse(). */
bool function_record_parse(char *line, struct function_record *function, const char **invalid);

/* The first of `count` functions that has this name, or NULL. */
const struct function_record *function_record_find(const struct function_record *functions,
                                                   size_t count, const char *name);

/* The features to predict from. A shared function's machine code and IR depend on what was inlined
 * in this unit, so only its source counts. */
struct features function_record_portable_features(const struct function_record *function);
/* Reads one group's features from numbers that are separated by commas. */
bool features_parse(const char *list, enum feature_group group, struct features *features);

#endif
