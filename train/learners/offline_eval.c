#include "train/learners/offline_eval.h"

#include "base/arena.h"

struct offline_eval offline_eval_make(const struct speed_model *model, enum feature_set feature_set,
                                      const struct measured_program *program)
{
    const struct offline_eval offline_eval = {
        .program = program,
        .functions = arena_alloc(program->count, sizeof(struct candidate_scores)),
        .from_candidate_set = !model->by_neighbours,
    };
    for (size_t i = 0; i < program->count; i++) {
        const struct features features =
            features_in_set(&program->measured_functions[i].function->features, feature_set);
        const struct model_input function = model_input_make(model, &features, 0);
        offline_eval.functions[i] = scores_of_function(&function);
    }
    return offline_eval;
}

static void add(struct impact *total, struct impact part, double share, double size_share)
{
    total->saved += share * part.saved;
    total->growth += size_share * part.growth;
}

static void add_function(const struct offline_eval *offline_eval, size_t index, size_t candidate,
                         struct impact *total)
{
    const struct measured_function *const measured_function =
        &offline_eval->program->measured_functions[index];
    const struct candidate_scores *const candidate_scores = &offline_eval->functions[index];
    if (candidate >= candidate_scores->count)
        return;
    struct impact impact = {
        0, candidate_scores->growths[candidate] > 0 ? candidate_scores->growths[candidate] : 0};
    if (measured_function->response)
        impact =
            offline_eval->from_candidate_set
                ? measured_function->response->impacts[candidate]
                : response_to(measured_function->response, &candidate_scores->decisions[candidate]);
    add(total, impact, measured_function->share, measured_function->size_share);
}

struct impact offline_eval_at_size_penalty(const struct offline_eval *offline_eval,
                                           double size_penalty)
{
    struct impact total = {0};
    for (size_t i = 0; i < offline_eval->program->count; i++)
        add_function(offline_eval, i, scores_best(&offline_eval->functions[i], size_penalty),
                     &total);
    return total;
}

struct impact offline_eval_of_all(const struct offline_eval *offline_eval, size_t candidate)
{
    struct impact total = {0};
    for (size_t i = 0; i < offline_eval->program->count; i++)
        add_function(offline_eval, i, candidate, &total);
    return total;
}

static struct impact best_of(const struct impact *impacts, size_t count)
{
    struct impact best = {0};
    for (size_t i = 0; i < count; i++)
        best = impacts[i].saved > best.saved ? impacts[i] : best;
    return best;
}

struct impact offline_eval_of_oracle(const struct speed_data *speed_data,
                                     const struct measured_program *program)
{
    struct impact total = {0};
    for (const struct measured_function *it = program->measured_functions;
         it < program->measured_functions + program->count; it++)
        if (it->response)
            add(&total, best_of(it->response->impacts, speed_data->functions.spellings.count),
                it->share, it->size_share);
    return total;
}
