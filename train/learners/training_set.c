#include "train/learners/training_set.h"

#include "base/arena.h"
#include "predict/model/speed.h"
#include "train/learners/scaling.h"

#include <math.h>

/* A few functions run several times as fast or grow tenfold, and would decide every split. */
static const double most_lost = 0.2, most_saved = 0.5, most_growth = 3;
/* Time is what counts, but weighing by it alone would leave a few functions to speak for all. */
static const double most_share = 0.3, usual_share = 0.04;

struct space cohort_space(const struct cohort *cohort)
{
    const uint64_t mark = arena_mark();
    const struct features **features = NULL;
    size_t count = 0;
    for (const struct member *it = cohort->members; it < cohort->members + cohort->count; it++) {
        for (size_t i = 0; i < it->count; i++) {
            if (features_show_loop(&it->subjects[i].function->features)) {
                features = arena_extend(features, count, sizeof(const struct features *));
                features[count++] = &it->subjects[i].function->features;
            }
        }
    }
    const struct space space = space_fit(features, count);
    arena_release(mark);
    return space;
}

struct course course_make(const struct cohort *cohort, const struct space *space, enum sight sight,
                          uint64_t seed)
{
    struct course course = {cohort, space, sight, seed, .width = cohort->functions.spellings.count};
    for (const struct member *member = cohort->members; member < cohort->members + cohort->count;
         member++) {
        for (const struct subject *it = member->subjects; it < member->subjects + member->count;
             it++) {
            if (!it->response || !features_show_loop(&it->function->features))
                continue;
            struct example *const example = ARENA_PUSH(course.examples, course.count);
            example->point = space_place(space, &it->function->features);
            example->weight = sqrt(fmin(it->share, most_share) / usual_share);
            example->subject = it;
            for (size_t i = 0; i < course.width; i++)
                example->saved[i] = fmax(-most_lost, fmin(it->response->menu[i].saved, most_saved));
        }
    }
    return course;
}

struct rows course_rows(const struct course *course, bool growth)
{
    struct rows rows = {0};
    rows_ask_of_menu(&rows, &course->cohort->functions);
    for (const struct example *it = course->examples; it < course->examples + course->count; it++) {
        const struct response *const response = it->subject->response;
        for (size_t i = 0; i < course->width; i++)
            *ARENA_PUSH(rows.items, rows.count) = (struct row){
                .point = it->point,
                .candidate = (uint8_t)i,
                .exposure = 1,
                .target = growth ? fmin(response->menu[i].growth, most_growth) : it->saved[i],
                .weight =
                    (growth ? 1 : it->weight) * response->certainty[i] / (double)course->width,
            };
    }
    return rows;
}

void course_means(const struct course *course, const bool *among, float *means)
{
    for (size_t candidate = 0; candidate < course->width; candidate++) {
        double sum = 0;
        double weight = 1; /* of one more example, which gained nothing */
        for (size_t i = 0; i < course->count; i++) {
            if (!among || among[i]) {
                sum += course->examples[i].weight * course->examples[i].saved[candidate];
                weight += course->examples[i].weight;
            }
        }
        means[candidate] = (float)(sum / weight);
    }
}
