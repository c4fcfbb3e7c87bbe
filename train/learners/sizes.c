#include "train/learners/sizes.h"

#include "base/arena.h"
#include "predict/model/size.h"
#include "train/learners/training_set.h"

#include <math.h>
#include <string.h>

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

static bool is_build_by(const struct record *record, enum size_target target)
{
    return record->kind == RECORD_BUILD && size_target_of(record->build.compiler) == target;
}

static bool is_part_of(const char *candidate, const struct choices *decision)
{
    struct choices part;
    if (!decision || choices_read(SCOPE_FUNCTION, &candidate, &part) != CHOICES_OK)
        return false;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (part.of[knob] && part.of[knob] != decision->of[knob])
            return false;
    for (size_t i = 0; i < part.order.length; i++) {
        const bool is_before = i < order_stock_at(&part.order);
        const size_t stock = order_stock_at(&decision->order);
        if (part.order.steps[i] != PASS_STOCK &&
            !memchr(decision->order.steps + (is_before ? 0 : stock), part.order.steps[i],
                    is_before ? stock : decision->order.length - stock))
            return false;
    }
    return true;
}

/* A build shows only what a whole decision did, so its candidates get equal parts of that. */
static void share_growth(const struct size_model *model, const struct function_record *function,
                         int8_t *growths)
{
    double parts = 0;
    for (size_t i = 0; i < model->candidates.count; i++)
        parts += growths[i] = (int8_t)is_part_of(model->candidates.items[i], function->choices);
    const double steps =
        ((double)function->size / function->features.of[ELF_SIZE] - 1) / SIZE_STEP / fmax(parts, 1);
    for (size_t i = 0; i < model->candidates.count; i++)
        growths[i] =
            (int8_t)(growths[i] *
                     fmax(-INT8_MAX, fmin(INT8_MAX, steps < 0 ? floor(steps) : ceil(steps))));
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
    for (const struct record *it = dataset->records; it < end; it++)
        most += is_build_by(it, target) ? it->build.count : 0;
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
    for (const struct record *it = dataset->records; width > 0 && it < end; it++) {
        for (size_t i = 0; is_build_by(it, target) && i < it->build.count; i++) {
            share_growth(&model, &it->build.functions[i], growths + width * model.count);
            features[model.count++] = &it->build.functions[i].features;
        }
    }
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

double sizes_share_changed(const struct size_model *before, const struct size_model *after,
                           const struct dataset *dataset)
{
    double bytes = 1;
    double changed = 0;
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++) {
        for (size_t i = 0; it->kind == RECORD_BUILD && i < it->build.count; i++) {
            const struct function_record *const function = &it->build.functions[i];
            const struct prediction old = size_predict(before, &function->features);
            const struct prediction new = size_predict(after, &function->features);
            bytes += (double)function->size;
            changed += choices_equal(&old.choices, &new.choices) ? 0 : (double)function->size;
        }
    }
    return changed / bytes;
}
