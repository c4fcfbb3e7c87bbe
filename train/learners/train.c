#include "train/learners/train.h"

#include "base/arena.h"
#include "base/error.h"
#include "train/learners/aux_models.h"
#include "train/learners/offline_eval.h"
#include "train/learners/policies.h"
#include "train/learners/sizes.h"
#include "train/learners/tuned_overrides.h"

#include <math.h>

/* Every learner may grow the training programs by this much on average. That sets its price, unless
 * it finds too little worth even the least. */
static const double growth_allowed = 0.12;
static const double least_price = 0.05, most_price = 4;

enum { HALVINGS = 10 };

struct school school_without(const struct school *school, const struct strings *groups)
{
    return (struct school){cohort_without(&school->own, groups),
                           cohort_without(&school->other, groups)};
}

void speed_begin(const struct cohort *cohort, struct speed_model *model)
{
    *model = (struct speed_model){
        .space = cohort_space(cohort), .functions = cohort->functions, .files = cohort->files};
    struct strings names = {0};
    struct point *const points = arena_alloc(cohort->timed, sizeof *points);
    const effect_table **const effects = arena_alloc(cohort->timed, sizeof(const effect_table *));
    for (const struct member *member = cohort->members; member < cohort->members + cohort->count;
         member++) {
        for (const struct subject *it = member->subjects; it < member->subjects + member->count;
             it++) {
            if (!it->response || !features_show_loop(&it->function->features))
                continue;
            points[names.count] = space_place(&model->space, &it->function->features);
            effects[names.count] = (const effect_table *)it->response->trials.effects;
            struct text name = {0};
            text_add_escaped(&name, string_format("%s:%.60s", member->name, it->function->name),
                             " ");
            strings_add(&names, name.data);
        }
    }
    model->timed = neighbourhood_make(cohort->family, names, points, effects);
    model->compiler = names.count > 0 ? cohort->compiler : NULL;
}

bool speed_prepare(const struct school *school, enum sight sight, uint64_t seed,
                   struct speed_model *model)
{
    const struct course course = course_make(&school->own, &model->space, sight, seed);
    return groundwork_lay(&course, &school->other, &model->predictors[sight]);
}

static float find_price(const struct cohort *cohort, const struct speed_model *model,
                        enum sight sight)
{
    const uint64_t mark = arena_mark();
    struct forecast *const forecasts = arena_alloc(cohort->count, sizeof *forecasts);
    for (size_t i = 0; i < cohort->count; i++)
        forecasts[i] = forecast_make(model, sight, &cohort->members[i]);
    double low = least_price;
    double high = most_price;
    for (int halving = 0; halving < HALVINGS; halving++) {
        const double price = sqrt(low * high);
        double growth = 0;
        for (size_t i = 0; i < cohort->count; i++)
            growth += portable_log(1 + forecast_at_price(&forecasts[i], price).growth);
        *(growth / (double)cohort->count > portable_log(1 + growth_allowed) ? &low : &high) = price;
    }
    arena_release(mark);
    return (float)high;
}

bool speed_teach(const struct cohort *cohort, enum sight sight, const struct recipe *recipe,
                 struct speed_model *model)
{
    struct predictor *const predictor = &model->predictors[sight];
    const struct course course = course_make(cohort, &model->space, sight, recipe->seed);
    const struct learner *const learner =
        recipe->learner ? recipe->learner : learner_default(cohort->family);
    model->learner = learner->name;
    model->by_neighbours = !learner->teach;
    predictor->gain = (struct estimator){0};
    if (learner->teach && !learner->teach(&course, &predictor->gain))
        return false;
    predictor->price = find_price(cohort, model, sight);
    return true;
}

bool speed_train(const struct school *school, const struct recipe *recipe,
                 struct speed_model *model)
{
    speed_begin(&school->own, model);
    for (enum sight sight = 0; model->compiler && sight < SIGHT_COUNT; sight++)
        if (!speed_prepare(school, sight, recipe->seed, model) ||
            !speed_teach(&school->own, sight, recipe, model))
            return false;
    return true;
}

bool model_train(const struct dataset *dataset, const struct recipe *recipe, struct model *model)
{
    *model = (struct model){.repertoire = policies_gather(dataset),
                            .lessons = lessons_gather(dataset),
                            .provenance.seed = recipe->seed};
    const struct cohort cohorts[FAMILY_COUNT] = {cohort_gather(dataset, FAMILY_GCC, NULL),
                                                 cohort_gather(dataset, FAMILY_CLANG, NULL)};
    struct text networks = {0};
    repertoire_pack(&networks, &model->repertoire);
    bool any = model->lessons.count > 0 || networks.length > 0;
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        const struct school school = {cohorts[family], cohorts[FAMILY_COUNT - 1 - family]};
        if (!speed_train(&school, recipe, &model->speeds[family]))
            return false;
        model->sizes[family] = sizes_train(dataset, family);
        any |= model->speeds[family].compiler || model->sizes[family].count > 0;
    }
    return any ||
           error_set("no function with a loop has had enough trials; run 'mlcc-retrain collect'");
}
