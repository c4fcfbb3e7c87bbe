/* All that is known about one call of the wrapper. */
#ifndef MLCC_CCWRAP_CALL_H
#define MLCC_CCWRAP_CALL_H

#include "base/child.h"
#include "base/compiler/command.h"
#include "base/compiler/compiler.h"
#include "cache/cache.h"
#include "cache/counters.h"
#include "ccwrap/unit.h"

/* The compiler and the way that decisions reach it. */
struct toolchain {
    enum family family;
    const char *name;      /* as from identity_name() */
    const char *plugin;    /* NULL means one decision for the whole file, on the command line */
    bool remote;           /* compiles may run on other machines */
    struct hash signature; /* changes with the compiler or the plugin */
};

struct call {
    struct strings arguments; /* the user's, after the compiler's name */
    struct strings launcher;  /* runs the compiler, as ccache does; may be empty */
    struct compiler compiler;
    struct settings settings;
    struct command command;
    struct reserved_knobs reserved; /* by the command; only once a unit needs deciding */
    struct reserved_knobs raised;   /* by its level; likewise */
    bool relaxed; /* floating-point results may vary; known once the units are set up */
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
    /* The compiler could not be run to check a file's floating-point operations. */
    bool rounding_check_failed;

    struct counters counts;
    const char *detail; /* about a reason, for the log */
};

/* Keeps the last error as the detail of `reason`, and returns `reason`. */
enum reason call_note_error(struct call *call, enum reason reason);

/* The user's command, up to the place for mlcc's own options: before all of the user's, where
 * they cannot be taken for a file or a value, and where the user's override them. */
struct child call_begin_command(const struct call *call, bool with_launcher);

/* The seconds that a compile with decisions may take, or 0 for no limit. */
double call_time_limit(const struct call *call);

/* Runs a child with the cache closed. True if it exits with status 0. */
bool call_run(struct call *call, struct child *child);

#endif
