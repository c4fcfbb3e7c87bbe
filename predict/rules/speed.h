/* The one way from a function's features to its options, for every objective but size. A function
 * with a loop starts from what -O3 would give it. That is taken away where the model expects the
 * function to be cold, and more is added where the model expects that to pay. So a wrong guess
 * mostly costs bytes, not time. The objective only sets what bytes and compile time cost. */
#ifndef MLCC_PREDICT_RULES_SPEED_H
#define MLCC_PREDICT_RULES_SPEED_H

#include "predict/model/model.h"
#include "predict/model/prediction.h"
#include "predict/rules/objective.h"

/* What the decisions about a unit depend on, besides the functions themselves. */
struct speed_context {
    const struct model *model; /* may be NULL */
    enum objective objective;
    enum family family;
    const char *level;                   /* the user's, without the "-O" */
    const struct reserved_knobs *raised; /* the knobs that this level already sets */
    const char *cpu;                     /* as from cpu_choose() */
    bool may_inline_stdio;               /* the user or the plan allows that */
    bool sampled; /* `mlcc run` has sampled a program with this very source in it */
};

/* What is known of one function. The model judges it only if it has source features. */
struct speed_evidence {
    struct features features;
    double seen_share; /* of its program's time, if a run or a tune measured that; or else 0 */
    bool has_counts;   /* from a profile */
};

/* Whether the model has measurements for the compiler. */
bool speed_has_model(const struct speed_context *context);

struct prediction speed_decide(const struct speed_context *context,
                               const struct speed_evidence *evidence);

/* The file's decision that gives it the inlining and cloning of -O3. */
struct choices speed_inlining(enum family family);
/* Whether that is worth its bytes in any function of a file. */
bool speed_raises_inlining(const struct speed_context *context);
/* Whether a function is so likely to be cold that its own calls do without it. Inlining comes first
 * in a compile, so the evidence has only the source's features. */
bool speed_keeps_inlining(const struct speed_context *context,
                          const struct speed_evidence *evidence);

#endif
