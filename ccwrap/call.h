/* All that is known about one call of the wrapper. */
#ifndef MLCC_CCWRAP_CALL_H
#define MLCC_CCWRAP_CALL_H

#include "base/child.h"
#include "base/compiler/command.h"
#include "base/compiler/compiler.h"
#include "base/project.h"
#include "cache/cache.h"
#include "cache/counters.h"
#include "extract/object.h"
#include "extract/source.h"
#include "predict/decision/decision.h"
#include "predict/decision/plan.h"
#include "predict/decision/plugin_job.h"

/* The compiler and the way that decisions reach it. */
struct toolchain {
    enum family family;
    const char *name;   /* as from identity_name() */
    const char *plugin; /* NULL means one decision for the whole file, on the command line */
    bool remote;        /* compiles may run on other machines */
    struct hash stamp;  /* changes with the compiler or the plugin */
};

enum objective { OBJECTIVE_SPEED, OBJECTIVE_SIZE, OBJECTIVE_COMPILE_TIME };
enum effort { EFFORT_QUICK, EFFORT_STANDARD, EFFORT_THOROUGH };

/* As in the settings. */
extern const char *const objective_names[3], *const effort_names[3];

/* One source of the call. */
struct unit {
    const char *source; /* as on the command line */
    const char *path;   /* absolute */
    const char *name;   /* from the project's root */
    struct project project;
    enum reason skipped; /* why this one is left alone, while others may not be */
    enum objective objective;
    enum effort effort;
    bool reproducible; /* decisions may not depend on what was compiled before */
    bool cplusplus;
    const char *model; /* its path, or NULL */
    struct hash model_id;
    struct text plan; /* the plan file's contents */
    struct hash source_hash;
    struct hash options_hash;
    struct hash settings_hash; /* of the settings that turn them on, and of floating_point */
    struct hash key;

    /* What to do, from the cache or from analysis. */
    bool cache_hit;
    bool failed;                /* its decisions were tried, and did not work */
    bool tuned;                 /* it is under a tuned plan, or has a line of its own in one */
    bool profiled, lto;         /* by the plan */
    bool lost_profile;          /* the plan asks for a profile, and has none that fits */
    bool verified;              /* its object is compared with the plain one; see vet.h */
    bool suppress_warnings;     /* the probe has just shown that the plain compile prints nothing */
    const char *shared_profile; /* the path of the one that Clang is to read, or NULL */
    size_t changed;             /* functions that got their decision */
    uint64_t plain_us;          /* CPU time of the probe, or 0 */
    struct text job;            /* lines for the plugin, or else the whole file's options */

    /* Only after analysis. The record's functions parallel the code's. */
    struct source_unit code;
    struct record record;
    struct function_record inlining; /* the model's decision for the file; see inlining.h */
    struct text exclusions;          /* the lines of the job that name excluded code */
    struct strings dependencies;     /* files beside its headers that its decisions rest on */
    struct text file_job;            /* the lines of the job that are about the whole file */
    const char *others;  /* the options for C++ functions that it does not name, or NULL */
    struct object plain; /* the probe's */
    bool has_withdrawn;  /* vetting has withdrawn some decisions */
    struct rounding_report rounding; /* see floating_point.h */
    bool probed;
    bool probe_has_diagnostics; /* it printed a diagnostic */
};

struct call {
    struct strings arguments; /* the user's, after the compiler's name */
    struct strings launcher;  /* runs the compiler, as ccache does; may be empty */
    struct compiler compiler;
    struct settings settings;
    struct command command;
    struct reserved_knobs reserved; /* by the command; only once a unit needs deciding */
    struct reserved_knobs raised;   /* by its level; likewise */
    struct toolchain toolchain;
    struct cache cache;
    struct unit *units; /* one for each of the command's sources */
    size_t unit_count;
    double started; /* seconds since 1970 */

    /* The probe, if it was the user's own command and so has written the user's outputs. */
    struct child probe;
    bool probe_wrote_outputs;

    /* A run of the compiler failed for a cause that may not last, such as a time limit or a full
     * disk. What follows from that is not cached, or a build would depend on its history. */
    bool run_failed;

    struct counters counts;
    const char *detail; /* about a reason, for the log */
};

/* Keeps the last error as the detail of `reason`, and returns `reason`. */
enum reason call_explain(struct call *call, enum reason reason);

/* The user's command, up to the place for mlcc's own options: before all of the user's, where
 * they cannot be taken for a file or a value, and where the user's override them. */
struct child call_begin_command(const struct call *call, bool with_launcher);

/* The seconds that a compile with decisions may take, or 0 for no limit. */
double call_time_limit(const struct call *call);

/* Runs a child with the cache closed. True if it exits with status 0. */
bool call_run(struct call *call, struct child *child);

#endif
