/* Feedback records: the one format for what builds and measurements saw, in the store and in files.
 * It is described in docs/formats.md. Absent strings are NULL and absent numbers 0. */
#ifndef MLCC_CACHE_RECORD_H
#define MLCC_CACHE_RECORD_H

#include "base/hash.h"
#include "base/text.h"
#include "extract/schema.h"

#include <sys/types.h>

enum { RECORD_VERSION = 1 };

#define RECORD_BUILD "build"      /* a unit was analysed and compiled */
#define RECORD_REBUILD "rebuild"  /* a known unit was compiled again */
#define RECORD_BASELINE "profile" /* where a program spends its time before a search */
#define RECORD_TRIAL "trial"      /* a build with decisions, timed against that one */
#define RECORD_RUN "run"          /* one run of a workload, as the user built it */
#define RECORD_SWEEP "sweep"   /* the sizes of a program's functions under a list of candidates */
#define RECORD_TUNED "tuned"   /* the decisions that won a tune's verdict */
#define RECORD_POLICY "policy" /* evolved networks, and what they did for other programs */
#define RECORD_BUNDLE "bundle" /* opens an exported file, and says how many records follow */
#define RECORD_EVENT "event"   /* only in the history of models */
#define RECORD_CALL "call"     /* what a call of the wrapper wrote; only in a tune's journal */

/* In a trial of inlining settings, the name of the entry that adds up all of a file's functions. */
#define RECORD_WHOLE_FILE "*"

#define RECORD_CANDIDATE_SEPARATOR ";"

#define NOTE_PLAN_IGNORED "the plan is ignored: "

#define ORIGIN_MODEL "model"
#define ORIGIN_PLAN "plan"
#define ORIGIN_USER "user"
#define ORIGIN_NONE "none"

struct function_record {
    const char *unit; /* only where the record spans several */
    const char *name;
    const char *hash;
    const char *origin;
    const char *flags; /* as applied, separated by spaces; an order of passes is one of them */
    const char *note;  /* why, for a person */
    const char *attribution, *neighbours; /* as in a prediction */
    const char *file_flags;               /* what the tune that it was learnt from gave its file */
    const char *code;                     /* hash of its machine code */
    const char *sizes; /* in a sweep, for each candidate, separated by commas; 0 if unusable */
    const char *trace; /* as in predict/decision/plugin_protocol.h; only while networks evolve */
    uint64_t line;
    uint64_t evolved;      /* 1 if a network chose its order */
    uint64_t shared;       /* 1 if any unit may emit it, and the linker keeps one copy */
    uint64_t tuned;        /* 1 if its decision is from a tuned line of the plan */
    uint64_t learnt;       /* 1 if the model has its decision from a tune of this very function */
    uint64_t cached;       /* 1 if the decision came from the function cache */
    uint64_t ineligible;   /* 1 if the probe found that it must stay as it is */
    uint64_t stale;        /* 1 if it has changed since its line in the plan was tuned */
    uint64_t gain;         /* predicted for this function, in millionths of its time */
    uint64_t share;        /* predicted, in millionths of the program's time */
    uint64_t confidence;   /* in millionths, that the decision helps rather than hurts */
    uint64_t size;         /* bytes of code as built, clones included */
    uint64_t samples;      /* of the profiler, as built */
    uint64_t base_samples; /* in the plain build that ran beside it */
    struct features features;
};

struct record {
    const char *kind;
    const char *id; /* a later record of the same kind and id replaces this one */
    const char *program;
    const char *shares;  /* names the library code that the program has in common with others */
    const char *profile; /* for a trial, the id of its program's profile */
    const char *unit;
    const char *source, *source_hash;
    const char *object, *object_hash;
    const char *compiler, *options, *cpu;
    const char *language; /* "c" or "c++" */
    const char *mode;     /* "plain", "lto", "pgo" or "pgo+lto" */
    const char *objective, *effort;
    const char *method;     /* "plugin", "link" or "file" */
    const char *flags;      /* for the unit as a whole */
    const char *candidates; /* of a sweep; in a policy, the programs that it evolved on */
    const char *origin;     /* of those flags */
    const char *model;
    const char *previous; /* in an event, the model that was in force before */
    const char *note;     /* about the whole unit, for a person */
    const char *outcome;  /* "ok", or what went wrong */
    uint64_t stale;       /* 1 if the plan has no profile that fits the unit */
    uint64_t round;
    uint64_t time;                /* in seconds since 1970 */
    uint64_t records;             /* in a bundle or an event */
    uint64_t cpu_us, base_cpu_us; /* of the compile or the runs; "base" is the plain one's */
    uint64_t wall_us;
    uint64_t size, base_size; /* bytes of code */
    uint64_t samples;         /* in a profile, all that were taken */
    struct function_record *functions;
    size_t count;
    struct hash checksum; /* only once it has been parsed */
};

void record_write(const struct record *record, struct text *out);
/* Reads exactly one record into fresh memory. */
bool record_parse(const char *bytes, size_t length, struct record *record);
struct hash record_key(const struct record *record);
/* Whether it is a build or a rebuild. Every other record in the store is a measurement. */
bool record_is_of_compile(const struct record *record);
/* What follows the "-O" of the last such among its options, or "". */
const char *record_level(const struct record *record);
/* Whether its mode has neither a profile nor LTO. */
bool record_is_plain(const struct record *record);
/* The first of its functions with this name, or NULL. */
const struct function_record *record_function(const struct record *record, const char *name);

/* Calls `visit` with each intact record among many, and with the bytes that it came from. Adds a
 * message that starts with `name` to `problems` for each of the others. */
typedef void record_visitor(const struct record *record, const char *bytes, size_t length,
                            void *context);
void record_scan(const struct text *contents, const char *name, record_visitor *visit,
                 void *context, struct strings *problems);

/* Takes one record of a stream. The bytes last only for the call. The record, and whatever the call
 * allocates, is freed afterwards unless it returns true, so that a stream takes little memory. */
typedef bool record_reader(const struct record *record, const char *bytes, size_t length,
                           void *context);
/* Parses one record, and hands it to `reader` on those terms. Returns false if it is not intact. */
bool record_deliver(const char *bytes, size_t length, record_reader *reader, void *context);

/* Where a stream's bytes come from. `read` returns how many it gave, and 0 or less at the end. */
struct record_source {
    const char *name;
    ssize_t (*read)(void *handle, void *bytes, size_t most);
    void *handle;
};

/* As record_scan(), but holds only a small part of the contents at a time. */
void record_stream(struct record_source source, record_reader *reader, void *context,
                   struct strings *problems);
/* The same for the rest of an open file. Returns false, with errno set, if reading it failed. */
bool record_stream_file(int fd, const char *name, record_reader *reader, void *context,
                        struct strings *problems);

/* One function alone, as a line. Parsing works in place. */
void function_record_write(const struct function_record *function, struct text *out);
bool function_record_parse(char *line, struct function_record *function);

/* The features to predict from. A shared function's machine code and IR depend on what was inlined
 * in this unit, so only its source counts. */
struct features function_record_portable_features(const struct function_record *function);

/* Reads one group's features from numbers separated by commas. */
bool features_parse(const char *list, enum feature_group group, struct features *features);

#endif
