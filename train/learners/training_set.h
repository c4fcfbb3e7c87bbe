/* What the learners are taught from. */
#ifndef MLCC_TRAIN_LEARNERS_TRAINING_SET_H
#define MLCC_TRAIN_LEARNERS_TRAINING_SET_H

#include "train/learners/boost.h"
#include "train/learners/speed_data.h"

/* A timed function with a loop. */
struct example {
    struct point point;
    double weight; /* about 1 on average */
    const struct subject *subject;
    double saved[MOST_CANDIDATES]; /* by each of the menu, with the extremes cut off */
};

struct course {
    const struct cohort *cohort;
    const struct space *space;
    enum sight sight;
    uint64_t seed;
    struct example *examples;
    size_t count;
    size_t width; /* of the menu */
};

struct space cohort_space(const struct cohort *cohort);
struct course course_make(const struct cohort *cohort, const struct space *space, enum sight sight,
                          uint64_t seed);

/* A row for each example and candidate, whose target is the time saved, or else the growth. */
struct rows course_rows(const struct course *course, bool growth);

/* The weighted mean of what each candidate saves the examples that `among` marks, or all. */
void course_means(const struct course *course, const bool *among, float *means);

#endif
