#include "train/learners/aux_models.h"

#include "base/arena.h"

#include <math.h>
#include <stdlib.h>

/* Which one function takes most of the time is the workload's choice more than the code's. */
static const double most_share = 0.15;
/* The share of a program's code that the compile-time objective should take for cold. */
static const double cold_bulk = 0.6;

/* The targets of a program add up to 1, and so do its exposures. */
static void add_heat_rows(const struct course *course, const struct member *member,
                          struct rows *rows)
{
    double time = 0;
    double bulk = 0;
    for (const struct subject *it = member->subjects; it < member->subjects + member->count; it++) {
        time += fmin(it->share, most_share);
        bulk += it->bulk;
    }
    for (const struct subject *it = member->subjects;
         time > 0 && it < member->subjects + member->count; it++)
        *ARENA_PUSH(rows->items, rows->count) = (struct row){
            .point = space_place(course->space, &it->function->features),
            .exposure = it->bulk / bulk,
            .target = fmin(it->share, most_share) / time,
            .weight = 1,
        };
}

static int by_target(const void *left, const void *right)
{
    const double a = ((const struct row *)left)->target;
    const double b = ((const struct row *)right)->target;
    return (a > b) - (a < b);
}

static float find_cold(const struct forest *heat, struct rows *rows)
{
    double left = 0;
    for (struct row *it = rows->items; it < rows->items + rows->count; it++) {
        it->target = forest_trace(heat, &it->point, 0, NULL);
        left += cold_bulk * it->exposure;
    }
    if (rows->count > 0)
        qsort(rows->items, rows->count, sizeof *rows->items, by_target);
    for (const struct row *it = rows->items; it < rows->items + rows->count; it++)
        if ((left -= it->exposure) < 0)
            return (float)fmin(1, 1.001 * portable_exp(it->target));
    return 0;
}

static bool learn_heat(const struct course *course, const struct cohort *other,
                       struct predictor *predictor)
{
    const struct growing growing = {.trees = 30,
                                    .depth = 4,
                                    .rate = 0.12,
                                    .least_weight = 0.5,
                                    .feature_share = 0.3,
                                    .counts = true};
    struct rows rows = {0};
    for (size_t i = 0; i < course->cohort->count; i++)
        add_heat_rows(course, &course->cohort->members[i], &rows);
    for (size_t i = 0; i < other->count; i++)
        if (!cohort_has(course->cohort, other->members[i].name))
            add_heat_rows(course, &other->members[i], &rows);
    if (!forest_grow(&rows, course->sight, &growing, course->seed, &predictor->heat))
        return false;
    predictor->cold = find_cold(&predictor->heat, &rows);
    return true;
}

/* Only a file's sums are measured, so its functions' rows are joined. */
static void add_file_rows(const struct course *course, const struct subject_file *file,
                          size_t candidate, bool growth, struct rows *rows)
{
    const struct impact *const impact = &file->impacts[candidate];
    bool joins = false;
    for (const struct subject *it = file->subjects; it < file->subjects + file->count; it++) {
        if (!growth && it->share == 0)
            continue;
        *ARENA_PUSH(rows->items, rows->count) = (struct row){
            .point = space_place(course->space, &it->function->features),
            .candidate = (uint8_t)candidate,
            .joins = joins,
            .exposure = growth ? it->bulk / file->bulk : it->share / file->share,
            .target = growth ? fmin(impact->growth, 2) : fmax(-0.2, fmin(impact->saved, 0.3)),
            .weight = sqrt(growth ? file->bulk : file->share),
        };
        joins = true;
    }
}

static bool learn_inlining(const struct course *course, bool growth, struct forest *forest)
{
    const struct growing growing = {.trees = growth ? 40 : 30,
                                    .depth = 3,
                                    .rate = growth ? 0.3 : 0.1,
                                    .least_weight = growth ? 1 : 3.0,
                                    .feature_share = 0.3};
    const struct cohort *const cohort = course->cohort;
    struct rows rows = {0};
    rows_ask_of_menu(&rows, &cohort->files);
    for (const struct member *member = cohort->members; member < cohort->members + cohort->count;
         member++)
        for (const struct subject_file *it = member->files; it < member->files + member->file_count;
             it++)
            for (size_t i = 0; i < cohort->files.spellings.count; i++)
                if (it->samples[i] > 0)
                    add_file_rows(course, it, i, growth, &rows);
    return forest_grow(&rows, course->sight, &growing, course->seed, forest);
}

bool groundwork_lay(const struct course *course, const struct cohort *other,
                    struct predictor *predictor)
{
    const struct growing growing = {
        .trees = 30, .depth = 4, .rate = 0.2, .least_weight = 4, .feature_share = 0.5};
    const struct rows rows = course_rows(course, true);
    /* Inlining is changed only after a probe. */
    return learn_heat(course, other, predictor) &&
           forest_grow(&rows, course->sight, &growing, course->seed, &predictor->growth) &&
           (course->sight == SIGHT_SOURCE ||
            (learn_inlining(course, false, &predictor->file_gain) &&
             learn_inlining(course, true, &predictor->file_growth)));
}
