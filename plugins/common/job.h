/* The plugins' end of predict/protocol/plugin_protocol.h: reads the job, in which the wrapper says
 * what to do, and writes the report. Strings that come from the job belong to this module, and last
 * until the next job_select_unit(). Running out of memory ends the compiler, after which the
 * wrapper runs the plain compile. */
#ifndef MLCC_PLUGINS_COMMON_JOB_H
#define MLCC_PLUGINS_COMMON_JOB_H

#include "extract/schema.h"
#include "plugins/common/fatal.h"
#include "predict/options/choices.h"
#include "predict/protocol/plugin_protocol.h"
#include "predict/rules/rounding.h"

struct job {
    /* Whether the job has the lines `observe`, `lto`, `trace`, `relaxed`, `graphs` and `survey`. */
    bool observes, lto, traces, relaxed, wants_graphs, surveys;
    /* Whether the selected unit has the lines `ask`, `opaque`, `compare`, `carry`, `pragma` and
     * `secrets`. */
    bool asks, has_opaque_math, compares_math, only_carries, has_pragma, has_no_secrets;
    const char *plain_math; /* from the `opaque` line, or NULL */
    /* From the selected unit's `file`, `exact`, `inlining`, `counts`, `generate` and `profile`
     * lines. Each may be NULL. */
    const char *file_options, *exact_reach, *inlining_options;
    const char *counts_stem, *generate, *profile, *profile_unit;
};

extern struct job job;

/* Loads the job. Fails if there is none, or if `tag` is given and the job has another. */
bool job_open(const char *tag);
/* Picks the decisions for the source being compiled, and starts its report. May be repeated. */
void job_select_unit(const char *source);
/* Whether its `file` line has LTO, and this compile is the one that makes the IR for that. */
bool job_adds_lto(void);
/* Whether the code is generated at the link because the user's command says so. */
bool job_has_users_lto(void);
/* Whether the unit's exported functions can be inlined only because of mlcc. */
bool job_binds_locally(void);
/* Whether the `file` line lets the compiler inline more: by limits, by a profile, or by LTO. */
bool job_changes_inlining(void);
/* The options decided for a function or the one that it is a clone of, or NULL. */
const char *job_options_for(const char *symbol);
/* Whether a `cold` line names the function, in the same way. */
bool job_is_cold(const char *symbol);
/* The options of its `hot` line, which may be ""; or NULL if the job has such lines only for
 * others. */
const char *job_hot_options(const char *symbol);

/* Returns a function's options, which may be "". Unless the job has some, this sends its IR
 * features to the wrapper and waits for them. They last until the next call. Only for a unit with
 * an `ask` line. */
const char *job_ask(const char *symbol, const struct features *values, bool has_counts);

/* Parses such options into `choices`, keeping those that are for `family`; invalid options give no
 * choices. Returns whether they are marked as PROTOCOL_LINKED. */
bool job_read_options(const char *options, enum family family, struct choices *choices);

/* Limits the compiler's memory. A runaway compile then fails, and the plain one takes over, before
 * the machine starts to swap. */
void job_limit_memory(void);

/* Adds a compiled function to the report. `identifier` equals `symbol`, unless an asm label has
 * renamed a C function. All arguments after `symbol` may be NULL. */
void report_function(const char *identifier, const char *symbol, const struct choices *applied,
                     const char *note, const struct features *values, const char *trace);
/* Says how many bytes of stack the function that was last added takes for its frame. */
void report_frame(long bytes);
/* Adds a function that the unit defines before inlining, whether or not it gets code of its own. */
void report_defined(const char *symbol);
/* Says why the job's `inlining` line is not applied. */
void report_inlining_withheld(const char *reason);
/* Says why the compile fails because of that line. */
void report_inlining_failed(const char *reason);

/* If the job's `file` line would change excluded code, reports that and ends the compiler. The
 * wrapper then tries again without the line. */
void report_excluded_code(void);

/* Adds text to the report, as printf() would. */
void report_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Adds a path, with % and control characters as %XX. */
void report_path(const char *path);

/* Whether the plugin must call report_rounding() before it optimises anything. */
bool job_needs_rounding(void);
/* Gives the reasons, each of which may be NULL, why a change to the whole unit could alter its
 * floating-point results. This ends the compiler if the job asked for nothing else, or if its
 * `exact` line does not hold. */
void report_rounding(struct rounding_hazards as_written, struct rounding_hazards with_opaque_math);
/* Ends the compiler, since a function did not come out as its `opaque` line says. */
void report_other_math(void);
/* Writes the report to the wrapper. Returns false if that fails. */
bool report_send(void);

#endif
