#include "measure/relink_trial.h"
#include "base/host.h"
#include "measure/memory.h"

#include <math.h>

/* The last of a link's notes is about what it withheld. */
static const char *why_withheld(const struct build *build, const struct choices *choices)
{
    const struct choices done = build->link.choices
                                    ? choices_with_trait(build->link.choices, KNOB_CHANGES_MEMORY)
                                    : (struct choices){0};
    if (choices_equal(&done, choices))
        return NULL;
    const struct strings notes =
        strings_split(build->link.note ? build->link.note : "", RECORD_NOTE_SEPARATOR);
    return notes.count > 0 ? notes.items[notes.count - 1]
                           : "the program is not linked through mlcc";
}

struct relink_trial relink_trial_run(struct engine *engine, struct build *reference,
                                     const struct choices *choices, size_t pairs)
{
    struct variant variant = variant_copy(&engine->program, &reference->variant);
    variant.link = choices_overlay(variant.link, choices);
    struct relink_trial trial = {.build = engine_build(engine, &variant)};
    trial.refusal =
        trial.build->failure ? trial.build->failure : why_withheld(trial.build, choices);
    struct ab_test test = ab_test_start(engine, reference, trial.build);
    test.sampled = false;
    while (!trial.refusal && test.count < pairs)
        if (!ab_test_run_pair(engine, &test))
            trial.refusal = trial.build->failure ? trial.build->failure : "measuring has stopped";
    if (trial.refusal)
        return trial;
    struct hash id = reference->code;
    hash_add_string(&id, host_cpu());
    hash_add_string(&id, strings_join(&engine->request->runs, "\n"));
    hash_add_string(&id, choices_to_string(choices));
    const double base_cpu_us = test.sum.seconds[0] * 1e6;
    trial.record = (struct relink_record){
        .id = hash_to_string(id),
        .compiler = engine->program.compiler,
        .cpu = host_cpu(),
        .features = trial.build->link.features,
        .choices = choices_copy(choices),
        .cpu_us = (uint64_t)(base_cpu_us / exp(ab_test_gain(&test))),
        .base_cpu_us = (uint64_t)base_cpu_us,
        .base_peak_kb = engine_peak_kb(engine, reference),
    };
    trial.record.peak_kb = engine_peak_kb(engine, trial.build);
    return trial;
}
