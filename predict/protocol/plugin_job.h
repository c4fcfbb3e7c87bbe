/* The wrapper's end of predict/protocol/plugin_protocol.h. */
#ifndef MLCC_PREDICT_PROTOCOL_PLUGIN_JOB_H
#define MLCC_PREDICT_PROTOCOL_PLUGIN_JOB_H

#include "base/compiler/identity.h"
#include "base/hash.h"
#include "base/settings.h"
#include "predict/options/decision.h"
#include "predict/rules/rounding.h"

/* The plugin for this compiler: one that `mlcc doctor` has built, else where an installed one would
 * be. NULL if the settings turn it off. */
const char *plugin_path(const struct settings *settings, const struct identity *identity);
/* Where `mlcc doctor` puts the one that it builds, or NULL if there is no home. */
const char *plugin_built_path(const struct settings *settings, const struct identity *identity);
/* Whether the plugin loads into the compiler and answers. If not, the last error says why. */
bool plugin_check(const struct compiler *compiler, enum family family, const char *path);

/* What the plugin is asked to do in one compile. Each of the first six flags turns on the
 * protocol's line of the same name. */
struct plugin_job {
    enum family family;
    bool observe, lto, trace, relaxed, graphs, survey;
    bool asks;            /* some unit has an `ask` line */
    bool needs_locations; /* the plugin must know which file each function comes from */
    struct text body;
    struct text hot_lines;
    struct hash tag;
};

/* These append a line of the protocol to `lines`, which is a part of the job about one
 * source. `linked` says that the function is known to need no new symbol under the decision; see
 * PROTOCOL_LINKED. */
void plugin_job_decision(struct text *lines, const struct decision *decision, bool linked);
void plugin_job_exact(struct text *lines, bool with_lto);
void plugin_job_opaque_math(struct text *lines, const char *plain);
void plugin_job_compare_math(struct text *lines);
void plugin_job_pragma(struct text *lines);
void plugin_job_no_secrets(struct text *lines);
void plugin_job_inlining(struct text *lines, const struct choices *choices);
void plugin_job_cold(struct text *lines, const char *function);
void plugin_job_hot(struct text *lines, const char *function, const struct choices *choices);
void plugin_job_counts(struct text *lines, const char *stem, struct hash contents,
                       bool only_branches);
void plugin_job_generate(struct text *lines, const char *path);
void plugin_job_profile(struct text *lines, const char *path, struct hash contents,
                        const char *unit);
void plugin_job_exclude(struct text *lines, const char *kind, const char *value);

/* Adds such lines to the job, for `source` as it is spelt on the command line. */
void plugin_job_add_unit(struct plugin_job *job, const char *source, const struct text *lines);

/* Has the plugin ask about the functions of the unit that was added last, under this `number`.
 * `inputs` is a hash of all that the answers depend on, besides the code and the command line. */
void plugin_job_ask(struct plugin_job *job, size_t number, struct hash inputs);

/* Appends the options that load the plugin at `path` to the child's arguments, and hands it the
 * job. If the job asks, `child->watched` becomes the wrapper's end of the socket. Call
 * plugin_detach() afterwards, even if this fails. */
bool plugin_attach(struct child *child, const char *path, const struct plugin_job *job);

/* What the plugin reports about one function or clone. */
struct plugin_entry {
    const char *unit, *name, *symbol, *note, *features, *trace; /* any may be "" */
    const struct choices *applied;                              /* NULL if nothing was */
    uint64_t frame_size; /* bytes of stack, or 0 if unknown */
    bool compiled;       /* false if it was only defined; then only `unit` and `name` are set */
};

struct rounding_report {
    bool known;
    struct rounding_hazards as_written;
    struct rounding_hazards with_opaque_math;
};

/* A `math`, `counted`, `graph`, `covered` or `branches` line. */
struct plugin_profile_entry {
    const char *unit, *kind;
    const char *fields; /* the rest of the line */
};

struct plugin_report {
    struct plugin_profile_entry *profile_entries;
    size_t profile_entry_count;
    struct rounding_report rounding;
    struct plugin_entry *entries;
    size_t count;
    /* If the compile failed because a file's decision would change excluded code, why that code is
     * excluded; else NULL. */
    const char *excluded_code;
    /* Why the compile failed because of an `inlining` line, or NULL. */
    const char *inlining_failed;
    /* The units whose `inlining` line was not applied, and for each the reason. */
    struct strings withheld_units, withheld_reasons;
    size_t units; /* 0 if the plugin never ran, as when a compiler cache answered */
};

/* Parses a report. It changes `text`, and the result points into it. */
struct plugin_report plugin_report_parse(char *text);
/* Closes the descriptors of plugin_attach(), and returns the report, in the arena. Call it once the
 * child has been waited for, or has failed to start. */
struct plugin_report plugin_detach(struct child *child);

#endif
