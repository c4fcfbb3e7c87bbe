#include "train/learners/offline_eval.h"

#include "base/arena.h"

struct offline_eval offline_eval_make(const struct speed_model *model, enum feature_set feature_set,
                                      const struct measured_program *program)
{
    const struct offline_eval offline_eval = {
        .program = program,
        .functions = arena_alloc(program->count, sizeof(struct candidate_scores)),
        .files = arena_alloc(program->file_count, sizeof(struct candidate_scores)),
        .from_candidate_set = !model->by_neighbours,
    };
    for (size_t i = 0; i < program->file_count; i++) {
        const struct measured_file *const file = &program->files[i];
        for (const struct measured_function *it = file->measured_functions;
             it < file->measured_functions + file->count; it++) {
            const struct features features = features_in_set(&it->function->features, feature_set);
            const struct model_input function = model_input_make(model, &features, 0);
            offline_eval.functions[it - program->measured_functions] =
                scores_of_function(&function, NULL);
            if (function.known[GROUP_ELF])
                scores_add_to_file(&function, &offline_eval.files[i]);
        }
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

static void add_file(const struct offline_eval *offline_eval, size_t index, size_t candidate,
                     struct impact *total)
{
    const struct measured_file *const file = &offline_eval->program->files[index];
    const struct candidate_scores *const candidate_scores = &offline_eval->files[index];
    if (candidate < candidate_scores->count)
        add(total,
            file->samples[candidate] > 0
                ? file->impacts[candidate]
                : (struct impact){0, candidate_scores->growths[candidate] > 0
                                         ? candidate_scores->growths[candidate]
                                         : 0},
            file->share, file->size_share);
}

struct impact offline_eval_at_size_penalty(const struct offline_eval *offline_eval,
                                           double size_penalty)
{
    struct impact total = {0};
    for (size_t i = 0; i < offline_eval->program->count; i++)
        add_function(offline_eval, i, scores_best(&offline_eval->functions[i], size_penalty),
                     &total);
    for (size_t i = 0; i < offline_eval->program->file_count; i++)
        add_file(offline_eval, i, scores_best(&offline_eval->files[i], size_penalty), &total);
    return total;
}

struct impact offline_eval_of_all(const struct offline_eval *offline_eval, size_t for_functions,
                                  size_t for_files)
{
    struct impact total = {0};
    for (size_t i = 0; i < offline_eval->program->count; i++)
        add_function(offline_eval, i, for_functions, &total);
    for (size_t i = 0; i < offline_eval->program->file_count; i++)
        add_file(offline_eval, i, for_files, &total);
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
    for (const struct measured_file *it = program->files; it < program->files + program->file_count;
         it++)
        add(&total, best_of(it->impacts, speed_data->files.spellings.count), it->share,
            it->size_share);
    return total;
}
