/* What a model would do to a measured program, and what the program's trials say would come of it.
 * An estimate: nothing is built, and functions too cold to time are taken to gain nothing. */
#ifndef MLCC_TRAIN_LEARNERS_OFFLINE_EVAL_H
#define MLCC_TRAIN_LEARNERS_OFFLINE_EVAL_H

#include "predict/model/speed.h"
#include "train/learners/speed_data.h"

struct forecast {
    const struct member *member;
    struct outlook *functions, *files; /* as the member's */
    bool from_menu;                    /* the functions' candidates are the cohort's menu */
};

struct forecast forecast_make(const struct speed_model *model, enum sight sight,
                              const struct member *member);

/* On the whole program, with the decisions that pay at this price. */
struct impact forecast_at_price(const struct forecast *forecast, double price);

/* The same with one of the menu for every function, and one for every file; SIZE_MAX for none. */
struct impact forecast_of_all(const struct forecast *forecast, size_t for_functions,
                              size_t for_files);
/* And with whichever of the menus was best for each timed function and file. */
struct impact forecast_of_oracle(const struct cohort *cohort, const struct member *member);

#endif
