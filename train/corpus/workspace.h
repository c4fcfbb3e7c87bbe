/* One corpus program, unpacked and built through this installation's wrapper in a folder of its
 * own, with a private cache. corpus.sh does the fetching, building and running. */
#ifndef MLCC_TRAIN_CORPUS_WORKSPACE_H
#define MLCC_TRAIN_CORPUS_WORKSPACE_H

#include "base/child.h"
#include "cache/record.h"
#include "extract/object.h"
#include "predict/decision/plan.h"

struct workspace {
    /* Set by the caller. */
    const char *program;
    const char *work; /* absolute, and shared by all programs */
    const char *compiler, *level;
    const char *sweep; /* as for TRIAL_SWEEP_VARIABLE, or NULL */
    bool traces;       /* likewise for TRIAL_TRACE_VARIABLE */

    const char *home; /* this program's */
    const char *tree;
    const char *executable;
    const char *shares; /* as in a record */
};

/* A linked program, copied out of the tree, with the records of the compiles that were run for it.
 */
struct build {
    const char *path;
    struct object object;
    struct build_record *units;
    size_t unit_count;
};

bool corpus_list(struct strings *programs);

/* Unpacks and configures the program afresh, and writes its input. */
bool workspace_open(struct workspace *workspace);

/* Makes the next build compile a source again. */
bool workspace_outdate(const struct workspace *workspace, const char *unit);

/* Builds whatever is out of date with the plan's decisions and no model. With `probe`, the records
 * have every feature. `name` tells the copies of different builds apart. */
bool workspace_build(const struct workspace *workspace, struct plan *plan, bool probe,
                     const char *name, struct build *build);

/* The workload, ready to run with a build's executable. */
struct child workspace_workload(const struct workspace *workspace, const struct build *build);

/* Whether `symbol` is the function `name` of the source `unit`, or a clone of it. */
bool symbol_is_function(const struct object_symbol *symbol, const char *unit, const char *name);

#endif
