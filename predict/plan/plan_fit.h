/* How much of a plan holds for a compile whose compiler or options are not quite those that it was
 * made with. */
#ifndef MLCC_PREDICT_PLAN_PLAN_FIT_H
#define MLCC_PREDICT_PLAN_PLAN_FIT_H

#include "predict/plan/plan.h"

/* From the best to the worst. */
enum plan_fit {
    FIT_EXACT,
    FIT_CLOSE, /* another release of the compiler, or options that differ in order or harmlessly */
    FIT_PROFILE, /* other optimisation options or another compiler, so only the profile and LTO hold
                  */
    FIT_NONE,
};

/* Whether two compilers, as from identity_name(), differ at most in their minor version. */
bool compilers_are_compatible(const char *a, const char *b);

/* Whether they make code for the same kind of processor. */
bool compilers_share_machine(const char *a, const char *b);

/* Of the plan's sets of options, the one that is as good as `configuration`; or NULL. */
const char *plan_close_configuration(const struct plan *plan, const char *configuration);

/* Takes out of `plan` what does not hold for this compile. For FIT_PROFILE and FIT_NONE, `purpose`
 * gets what the plan was made for, for a person. `has_profile` says that the plan is for another
 * compiler, but has a profile from this one or from another version of it. */
enum plan_fit plan_keep_what_fits(struct plan *plan, const char *compiler, bool has_profile,
                                  const char *configuration, const char **purpose);

#endif
