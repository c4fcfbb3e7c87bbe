/* The rules for `objective = speed`. A function with a loop starts from what -O3 would give it.
 * That is taken away where the model expects the function to be cold, and more is added where the
 * model expects that to pay. So a wrong guess mostly costs bytes, not time. */
#ifndef MLCC_PREDICT_RULES_SPEED_H
#define MLCC_PREDICT_RULES_SPEED_H

#include "predict/model/scores.h"

/* What the decisions about a unit depend on, besides the functions themselves. */
struct speed_context {
    enum family family;
    enum base_level base; /* of the function's model; only one over -O3 can change those options */
    const char *level;    /* the user's, without the "-O" */
    const struct reserved_knobs *raised; /* the knobs that this level already sets */
    const char *cpu;                     /* as from cpu_choose() */
    bool sampled; /* `mlcc run` has sampled a program with this very source in it */
};

/* The file's decision that gives it the inlining and cloning of -O3. */
struct choices speed_inlining(enum family family);
/* Whether a function is so likely to be cold that its own calls do without that. Inlining comes
 * first in a compile, so the input has only the source's features. `sampled` says that the
 * function's share is known if a run has spent time in it. */
bool speed_keeps_inlining(const struct model_input *function, bool sampled);

/* For a function that has counts from a profile. The compiler then knows which of its loops are
 * hot, and spends bytes only on those. */
struct prediction speed_with_counts(enum family family, const struct reserved_knobs *raised);

/* `function->model` may be NULL, for a function that the model cannot judge, such as one from a
 * system header. Then only its `features` are used. */
struct prediction speed_decide(const struct model_input *function,
                               const struct speed_context *context);

#endif
