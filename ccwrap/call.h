/* The state of one run of the wrapper, which every step receives. Everything that it points to, and
 * everything that a function in ccwrap/ returns, lives in the arena of base/arena.h until the
 * process ends, so no caller frees anything. */
#ifndef MLCC_CCWRAP_CALL_H
#define MLCC_CCWRAP_CALL_H

#include "base/compiler/command.h"
#include "base/compiler/compiler.h"
#include "base/process/child.h"
#include "cache/counters.h"
#include "cache/decisions/cache.h"
#include "ccwrap/unit.h"

/* The real compiler, and whether mlcc has a plugin for it. ccwrap/toolchain.h fills it in. */
struct toolchain {
    enum family family;
    const char *name; /* as from identity_name() */
    /* The plugin's path. If NULL, one decision covers the whole file and goes on the command
     * line. */
    const char *plugin;
    bool remote;           /* compiles may run on other machines */
    struct hash signature; /* changes when the compiler's or the plugin's file does */
};

/* How a call differs from one in the user's own build, where all of this is zero.
 * ccwrap/trial/trial_mode.h fills it in. */
struct call_mode {
    bool bypasses_launcher; /* the plugin's report is needed, which a compiler cache would not give
                             */
    /* If set, nobody reads the messages, the records describe every function in full, and what
     * would go to the user's stores and profile goes to this folder or nowhere. */
    const char *private_folder;
    const char *counts_folder; /* if set, a file that would use a profile writes one there */
    bool atomic_counters;
    const char *sweep;     /* candidates to compile under, for each function's size; or NULL */
    bool reports_graphs;   /* an instrumented compile describes each function's flow graph */
    bool traces_passes;    /* records have each function's way through its passes */
    struct text hot_lines; /* for the plugin's job */
};

struct call {
    struct call_mode mode;
    struct strings arguments; /* the user's, after the compiler's name */
    struct strings launcher;  /* runs the compiler, as ccache does; may be empty */
    /* Follow the user's options in each command that mlcc adds to; see ccwrap/recorded_command.h.
     */
    struct strings last_options;
    struct compiler compiler;
    struct settings settings;
    struct command command;
    /* The options that the user's command sets, which mlcc must not change. Set by unit_decide(),
     * like the next. */
    struct reserved_knobs reserved;
    struct reserved_knobs raised; /* the options that the user's -O level already adds to -O2 */
    bool relaxed; /* floating-point results may vary; known once the units are set up */
    struct toolchain toolchain;
    struct cache cache;
    struct unit *units; /* one for each of the command's sources */
    size_t unit_count;
    double started; /* seconds since 1970 */

    /* The finished probe (see ccwrap/probe.h), if it ran the user's own command. It has then
     * written the user's output files, and what it printed is held here. */
    struct child probe;
    bool probe_wrote_outputs;

    /* A run of the compiler failed for a cause that may be temporary, such as a time limit or a
     * full disk. Decisions made after that are not cached, or a build would depend on its
     * history. */
    bool run_failed;
    /* The compiler could not be run to check a file's floating-point operations. */
    bool rounding_check_failed;

    struct link_record link_record; /* its `id` is NULL unless the link had a decision */
    struct counters counts;
    const char *detail; /* why the call fell back, for the log; or NULL */
};

/* Copies error_last() to `call->detail`, and returns `reason`. */
enum reason call_note_error(struct call *call, enum reason reason);

/* Returns a child for the compiler, with no options yet; it goes through the launcher if
 * `with_launcher` is set and there is one. The caller adds mlcc's options first and then the
 * user's. In that order mlcc's cannot be taken for a file or a value, and the user's override
 * them. */
struct child call_begin_command(const struct call *call, bool with_launcher);

/* The seconds that a compile with decisions may take, or 0 for no limit. */
double call_time_limit(const struct call *call);

/* Closes the cache, runs the child and waits for it. Returns true if it exits with status 0, and
 * otherwise sets `call->run_failed`. */
bool call_run(struct call *call, struct child *child);

#endif
