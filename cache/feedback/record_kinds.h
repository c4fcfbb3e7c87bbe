/* One type for each kind of feedback record. docs/internals/formats.md describes how they are
 * stored.
 *
 * A string that is absent is NULL, and a number that is absent is 0. Every kind starts with an
 * `id`, and a later record of the same kind and id replaces the earlier one. Members of one name
 * mean the same in every kind:
 *
 *   compiler   as from identity_name()
 *   options    the user's options that affect the code, separated by spaces
 *   cpu        the kind of processor, as from host_cpu()
 *   mode       "plain", or some of "pgo", "lto" and "inlining" joined by '+'
 *   outcome    "ok", or a word for what went wrong
 *   shares     names the library code that the program has in common with others
 *   time       seconds since 1970
 *   cpu_us     CPU time in microseconds
 *   size       bytes of code
 *   base_...   the same figure for the build that this one is compared with */
#ifndef MLCC_CACHE_FEEDBACK_RECORD_KINDS_H
#define MLCC_CACHE_FEEDBACK_RECORD_KINDS_H

#include "cache/feedback/function_record.h"

/* Separates the items of a sweep's `candidates` and of a policy's `programs`. */
#define RECORD_LIST_SEPARATOR ";"
/* Starts the note of a build whose plan was made for another compiler or other options. */
#define NOTE_PLAN_IGNORED "the plan is ignored: "
/* The same if only its profile still holds. */
#define NOTE_PLAN_FLAGS_IGNORED "the plan's flags are ignored: "
/* The note of a build in which the plugin did not run. */
#define NOTE_COMPILER_CACHE                                                                        \
    "a compiler cache had the object, so its functions' decisions are not known"

/* A source was analysed and compiled. Its base figures are those of the probe. */
struct build_record {
    const char *id;
    const char *unit;                 /* the source's path from the project's root */
    const char *source, *source_hash; /* the paths are absolute */
    const char *object, *object_hash; /* NULL if the same call linked it */
    const char *compiler, *options, *cpu, *mode;
    const char *language; /* "c" or "c++" */
    const char *objective, *effort;
    const char *tuned_cpu, *cpu_reason; /* as from cpu_choose() */
    uint64_t padded;                    /* 1 if the assembler padded its branches */
    const char *method;                 /* how decisions were applied: "plugin", "link" or "file" */
    const char *model;                  /* its id */
    const char *note;                   /* about the whole source, for a person */
    const char *outcome;
    uint64_t cpu_us, base_cpu_us, size, base_size;
    uint64_t flash_size, base_flash_size; /* as in extract/elf/object.h */
    const struct choices *choices;        /* of the decision for the whole file, or NULL */
    enum origin origin;                   /* of that decision */
    uint64_t stale;      /* 1 if the plan has no PGO profile that fits the source */
    const char *plan;    /* as from profile_plan_id(), if the source is under one */
    const char *covered; /* for each line of the profile that it used, "ID:PERCENT" and perhaps
                            ":NUMBER"; with spaces between */
    const char *defined; /* only in a tune: as from planned_functions_keys() */
    struct function_record *functions;
    size_t count;
};

/* A source was compiled again, with the cached decisions of the build that has the same id. */
struct rebuild_record {
    const char *id;
    const char *unit, *source, *object, *compiler, *model, *note, *outcome; /* as in that build */
    uint64_t cpu_us;
};

#define RECORD_NOTE_SEPARATOR "\n"

/* A link that mlcc decided about. Only the decision cache and a trial log have these. */
struct link_record {
    const char *id;
    const char *unit; /* the output's path from the project's root */
    const char *output, *output_hash;
    const char *compiler;
    const struct choices *choices; /* those that took effect, or NULL */
    enum origin origin;
    const char *note;     /* the reasons for a person, with RECORD_NOTE_SEPARATOR between them */
    const char *library;  /* the shared allocator that the program now needs, or NULL */
    const char *features; /* as from link_features_format(), or NULL */
    /* A RECORD_WHOLE_FILE for each source that was compiled for LTO. One that was left out has a
     * note that says why. */
    struct function_record *functions;
    size_t count;
};

/* What another allocator or huge pages did to a program, against its plain link. */
struct relink_record {
    const char *id;
    const char *program;
    const char *shares; /* as in a baseline */
    const char *compiler, *cpu;
    const char *features; /* of the plain link */
    const struct choices *choices;
    uint64_t cpu_us, base_cpu_us;
    uint64_t peak_kb, base_peak_kb;
};

/* Where a program spends its time in the build that trials are compared with. */
struct baseline_record {
    const char *id;
    const char *program, *shares, *compiler, *options, *cpu, *mode, *objective, *outcome;
    uint64_t cpu_us, base_cpu_us, size;
    uint64_t samples;                  /* all that were taken, in these functions or not */
    struct function_record *functions; /* those that have code */
    size_t count;
};

/* A build with other decisions, timed against its baseline. */
struct trial_record {
    const char *id;
    const char *program;
    const char *baseline; /* the id of that record */
    const char *mode;
    const char *stage; /* of the tune that made it */
    const char *note;  /* why it failed */
    const char *outcome;
    uint64_t round; /* of the collection that made it */
    uint64_t cpu_us, base_cpu_us, size, base_size, samples;
    const struct choices *choices;     /* all that any of its files was given, or NULL */
    struct function_record *functions; /* those whose decisions differ from the baseline */
    size_t count;
};

/* One run of a program under `mlcc run`. */
struct run_record {
    const char *id;
    const char *program, *compiler, *options, *cpu, *mode;
    const char *sampler; /* as from sampling_name() */
    const char *outcome;
    uint64_t cpu_us, wall_us, samples;
    /* Those with samples whose compile is on record. Then a RECORD_WHOLE_FILE for each source that
     * the program was built from, with the hash of that source. */
    struct function_record *functions;
    size_t count;
};

/* The sizes of a program's functions under each of a list of candidates. */
struct sweep_record {
    const char *id;
    const char *program, *shares, *compiler, *options, *objective;
    const char *candidates; /* the options of each one */
    struct function_record *functions;
    size_t count;
};

/* The decisions that won a tune. Only the ratio of its two times has a meaning. */
struct tuned_record {
    const char *id;
    const char *program, *compiler, *options, *cpu, *mode, *objective, *outcome;
    uint64_t cpu_us, base_cpu_us, size, base_size, time;
    struct function_record *functions;
    size_t count;
};

/* Evolved networks, and how they did on held-out programs. */
struct policy_record {
    const char *id;
    const char *compiler, *options, *objective;
    const char *policy;      /* "order", "schedule" or "nest" */
    const char *default_use; /* which networks the setting's value `auto` selects */
    const char *note;        /* the figures, for a person */
    const char *outcome;
    const char *programs; /* the programs that the networks evolved on */
    uint64_t rounds, time;
    struct function_record *functions; /* one for each class of function, with its network */
    size_t count;
};

/* Opens an exported file. */
struct bundle_record {
    const char *id;
    uint64_t records; /* how many follow */
};

/* A retraining or a rollback, in the history of models. */
struct event_record {
    const char *id;               /* a digest of all inputs of the latest retraining */
    const char *model, *previous; /* the models in force after and before it */
    const char *learner;
    const char *note; /* the reason, for a person */
    const char *outcome;
    uint64_t time;
    uint64_t records; /* how many were trained on */
};

/* One call of the wrapper, in the trial log of a tune's build. */
struct call_record {
    const char *id;
    const char *source;         /* NULL for a call that only links */
    const char *output;         /* the object or program that it writes */
    const char *directory;      /* that it ran in */
    const char *quoted_options; /* all that may affect the code, quoted for the shell */
    const char *driver;         /* the compiler's path */
    const char *options;        /* as from plan_configuration() */
    const char *outcome;        /* as from reason_name() */
    const char *note;           /* the detail of that reason */
};

#endif
