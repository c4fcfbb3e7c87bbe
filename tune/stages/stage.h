/* What the stages of a tune have in common. tune/stages.c has the table of them. */
#ifndef MLCC_TUNE_STAGES_STAGE_H
#define MLCC_TUNE_STAGES_STAGE_H

#include "tune/incumbent.h"

/* The names of the stages, as the report and --json show them. */
#define STAGE_BASELINE "baseline"
#define STAGE_REFRESH "refresh"
#define STAGE_LINK "link"
#define STAGE_PGO "pgo"
#define STAGE_LTO "lto"
#define STAGE_INLINING "inlining"
#define STAGE_PROCESSOR "processor"
#define STAGE_CALLS "libc calls"
#define STAGE_DEFAULTS "defaults"
#define STAGE_SMALL_CODE "small code"
#define STAGE_COLD_CODE "cold code"
#define STAGE_FUNCTIONS "functions"
#define STAGE_FUNCTIONS_WITHOUT_PGO "functions, no pgo"
#define STAGE_PRUNE "prune"

#define STAGE_LEFT_OUT "--stages leaves it out"
#define STAGE_NO_TIME "the budget left no time for it"

/* What the stages so far have found. */
struct stage_state {
    struct tuner *tuner;
    struct incumbent incumbent; /* the best build, which each stage tries to beat */
    /* The best flags without a PGO profile sometimes beat the best with one. So once a profile has
     * won, a second search starts from the plain build, and the two are compared. */
    struct incumbent without_pgo;
    bool pgo_won;
    bool without_pgo_is_close; /* after its first trials, that second search could still win */
    bool without_pgo_won;      /* it did, and `incumbent` is now its best */
};

/* The time that a stage is given. */
struct stage_budget {
    double seconds;  /* its share of the time that was left when it began */
    double reserved; /* the seconds that later stages need, if there are enough for all */
};

/* Whether there is time for a build that takes `build_seconds`, and for a few runs of it. If not,
 * the current stage gets a note that says so. */
bool stage_can_afford(struct tuner *tuner, double build_seconds);

#endif
