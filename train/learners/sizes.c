#include "train/learners/sizes.h"

#include "base/arena.h"
#include "predict/model/size.h"
#include "train/learners/training_set.h"

#include <math.h>

static bool is_sweep_by(const struct record *record, enum size_target target)
{
    return record->kind == RECORD_SWEEP && size_target_of(record->sweep.compiler) == target;
}

/* A candidate that the sweep did not try is taken to change nothing. */
static bool read_growths(const struct size_model *model, const struct strings *tried,
                         const struct function_record *function, int8_t *growths)
{
    const struct strings sizes = strings_split(function->sizes ? function->sizes : "", ",");
    if (sizes.count != tried->count || function->size == 0)
        return false;
    for (size_t i = 0; i < tried->count; i++) {
        uint64_t size;
        if (!string_to_number(sizes.items[i], &size))
            return false;
        const double steps = ((double)size / (double)function->size - 1) / SIZE_STEP;
        growths[strings_index(&model->candidates, tried->items[i])] =
            (int8_t)(size == 0 ? INT8_MAX : fmax(-INT8_MAX, fmin(INT8_MAX, round(steps))));
    }
    return true;
}

struct size_model sizes_train(const struct dataset *dataset, enum size_target target)
{
    struct size_model model = {0};
    const struct record *const end = dataset->records + dataset->count;
    size_t most = 0;
    for (const struct record *it = dataset->records; it < end; it++) {
        if (!is_sweep_by(it, target))
            continue;
        const struct strings tried = strings_split(it->sweep.candidates, RECORD_LIST_SEPARATOR);
        for (size_t i = 0; i < tried.count; i++)
            if (!strings_contain(&model.candidates, tried.items[i]))
                strings_add(&model.candidates, tried.items[i]);
        most += it->sweep.count;
    }
    const size_t width = model.candidates.count;
    int8_t *const growths = arena_alloc(most, width);
    const struct features **const features = arena_alloc(most, sizeof(const struct features *));
    for (const struct record *it = dataset->records; it < end; it++) {
        if (!is_sweep_by(it, target))
            continue;
        const struct strings tried = strings_split(it->sweep.candidates, RECORD_LIST_SEPARATOR);
        for (size_t i = 0; i < it->sweep.count; i++)
            if (read_growths(&model, &tried, &it->sweep.functions[i],
                             growths + width * model.count))
                features[model.count++] = &it->sweep.functions[i].features;
    }
    model.scaler = scaler_fit(features, model.count);
    struct feature_vector *const feature_vectors =
        arena_alloc(model.count, sizeof *feature_vectors);
    for (size_t i = 0; i < model.count; i++)
        feature_vectors[i] = scaler_transform(&model.scaler, features[i]);
    model.feature_vectors = feature_vectors;
    model.growths = growths;
    return model;
}

double sizes_saved(const struct size_model *model, const struct sweep_record *sweep)
{
    const struct strings tried = strings_split(sweep->candidates, RECORD_LIST_SEPARATOR);
    const struct size_model own = {.candidates = tried};
    int8_t *const growths = arena_alloc(tried.count, sizeof *growths);
    double bytes = 1;
    double saved = 0;
    for (const struct function_record *it = sweep->functions; it < sweep->functions + sweep->count;
         it++) {
        const uint64_t mark = arena_mark();
        const bool *const chosen = read_growths(&own, &tried, it, growths)
                                       ? size_choose(model, &it->features, NULL)
                                       : NULL;
        for (size_t i = 0; chosen && i < model->candidates.count; i++) {
            const size_t index = strings_index(&tried, model->candidates.items[i]);
            if (chosen[i] && index < tried.count)
                saved -= growths[index] * SIZE_STEP * (double)it->size;
        }
        bytes += (double)it->size;
        arena_release(mark);
    }
    return saved / bytes;
}
