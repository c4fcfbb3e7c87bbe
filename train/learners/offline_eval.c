#include "train/learners/offline_eval.h"

#include "base/arena.h"

struct forecast forecast_make(const struct speed_model *model, enum sight sight,
                              const struct member *member)
{
    const struct forecast forecast = {
        .member = member,
        .functions = arena_alloc(member->count, sizeof(struct outlook)),
        .files = arena_alloc(member->file_count, sizeof(struct outlook)),
        .from_menu = !model->by_neighbours,
    };
    for (size_t i = 0; i < member->file_count; i++) {
        const struct subject_file *const file = &member->files[i];
        for (const struct subject *it = file->subjects; it < file->subjects + file->count; it++) {
            struct features features = it->function->features;
            if (sight == SIGHT_SOURCE)
                features.known[GROUP_ELF] = features.known[GROUP_IR] = false;
            const struct sighting function = speed_sight(model, &features, 0);
            forecast.functions[it - member->subjects] = speed_outlook(&function, NULL);
            if (function.known[GROUP_IR])
                speed_outlook_add_to_file(&function, &forecast.files[i]);
        }
    }
    return forecast;
}

static void add(struct impact *total, struct impact part, double share, double bulk)
{
    total->saved += share * part.saved;
    total->growth += bulk * part.growth;
}

static void add_function(const struct forecast *forecast, size_t index, size_t candidate,
                         struct impact *total)
{
    const struct subject *const subject = &forecast->member->subjects[index];
    const struct outlook *const outlook = &forecast->functions[index];
    if (candidate >= outlook->count)
        return;
    struct impact impact = {0, outlook->growths[candidate] > 0 ? outlook->growths[candidate] : 0};
    if (subject->response)
        impact = forecast->from_menu
                     ? subject->response->menu[candidate]
                     : response_to(subject->response, &outlook->decisions[candidate]);
    add(total, impact, subject->share, subject->bulk);
}

static void add_file(const struct forecast *forecast, size_t index, size_t candidate,
                     struct impact *total)
{
    const struct subject_file *const file = &forecast->member->files[index];
    const struct outlook *const outlook = &forecast->files[index];
    if (candidate < outlook->count)
        add(total,
            file->samples[candidate] > 0
                ? file->impacts[candidate]
                : (struct impact){0, outlook->growths[candidate] > 0 ? outlook->growths[candidate]
                                                                     : 0},
            file->share, file->bulk);
}

struct impact forecast_at_price(const struct forecast *forecast, double price)
{
    struct impact total = {0};
    for (size_t i = 0; i < forecast->member->count; i++)
        add_function(forecast, i, outlook_best(&forecast->functions[i], price), &total);
    for (size_t i = 0; i < forecast->member->file_count; i++)
        add_file(forecast, i, outlook_best(&forecast->files[i], price), &total);
    return total;
}

struct impact forecast_of_all(const struct forecast *forecast, size_t for_functions,
                              size_t for_files)
{
    struct impact total = {0};
    for (size_t i = 0; i < forecast->member->count; i++)
        add_function(forecast, i, for_functions, &total);
    for (size_t i = 0; i < forecast->member->file_count; i++)
        add_file(forecast, i, for_files, &total);
    return total;
}

static struct impact best_of(const struct impact *impacts, size_t count)
{
    struct impact best = {0};
    for (size_t i = 0; i < count; i++)
        best = impacts[i].saved > best.saved ? impacts[i] : best;
    return best;
}

struct impact forecast_of_oracle(const struct cohort *cohort, const struct member *member)
{
    struct impact total = {0};
    for (const struct subject *it = member->subjects; it < member->subjects + member->count; it++)
        if (it->response)
            add(&total, best_of(it->response->menu, cohort->functions.spellings.count), it->share,
                it->bulk);
    for (const struct subject_file *it = member->files; it < member->files + member->file_count;
         it++)
        add(&total, best_of(it->impacts, cohort->files.spellings.count), it->share, it->bulk);
    return total;
}
