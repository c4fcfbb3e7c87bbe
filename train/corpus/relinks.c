#include "train/corpus/relinks.h"
#include "base/error.h"
#include "base/host.h"
#include "measure/baseline.h"
#include "measure/relink_trial.h"
#include "predict/model/link_model.h"
#include "train/corpus/recipe.h"

static bool is_measured(const struct dataset *earlier, const char *program, size_t candidate)
{
    for (const struct record *it = earlier->records; it < earlier->records + earlier->count; it++)
        if (it->kind == RECORD_RELINK && string_equal(it->relink.program, program) &&
            string_equal(it->relink.cpu, host_cpu()) && it->relink.choices &&
            link_candidate_find(it->relink.choices) == candidate)
            return true;
    return false;
}

bool relink_program(const struct collection *collection, const char *program)
{
    struct recipe recipe = {.name = program,
                            .work = collection->work,
                            .compiler = collection->compiler,
                            .options = recipe_speed_options(collection->family, BASE_O2)};
    struct engine engine;
    bool is_open = false;
    for (size_t i = 0; i < LINK_CANDIDATE_COUNT; i++) {
        if (is_measured(collection->earlier, program, i))
            continue;
        if (!is_open && !recipe_set_up(&recipe, &engine))
            return error_set("%s: %s", program, error_last());
        recipe_use_probes(&recipe, false);
        if (!is_open && !baseline_establish(&engine))
            return error_set("%s: %s", program, error_last());
        is_open = true;
        const struct choices candidate = link_candidate(i);
        const struct relink_trial trial =
            relink_trial_run(&engine, engine.builds[0], &candidate, collection->pairs);
        if (engine_has_stopped(&engine) || trial.build->failure)
            return error_set("%s: %s", program,
                             engine_has_stopped(&engine) ? engine.error.data : trial.refusal);
        struct record record = {RECORD_RELINK, .relink = trial.record};
        record.relink.program = program;
        record.relink.shares = recipe.shares;
        if (!trial.refusal && !collection->keep(&record, collection->context))
            return false;
    }
    return true;
}
