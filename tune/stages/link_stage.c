#include "tune/stages/link_stage.h"
#include "measure/memory.h"
#include "measure/relink_trial.h"
#include "predict/rules/link.h"
#include "tune/feedback_writer.h"
#include "tune/stage_results.h"

#include <math.h>

enum { SCREENING_PAIRS = 2 };

bool link_stage_belongs(const struct stage_state *state)
{
    return consent_goes_beyond_lto(&state->tuner->request->consent);
}

const char *link_stage_check_memory(struct tuner *tuner, struct build *build)
{
    const double plain_kb = (double)engine_peak_kb(tuner->engine, tuner->engine->builds[0]);
    const double peak_kb = (double)engine_peak_kb(tuner->engine, build);
    const double factor = tuner->request->most_memory;
    return peak_kb <= (factor > 0 ? factor * plain_kb : plain_kb + memory_limit_kb(plain_kb))
               ? NULL
               : string_format(
                     "it raises the peak memory from %.0f to %.0f MB; --max-memory can allow that",
                     plain_kb / 1024, peak_kb / 1024);
}

static double worth_of(const struct relink_record *record)
{
    return link_effect_worth(link_effect_measured(record->base_cpu_us, record->cpu_us,
                                                  record->base_peak_kb, record->peak_kb));
}

/* Times each candidate briefly, for as long as `seconds` last. Returns the best that is within the
 * limit on memory, or NULL. `notes` gets why others were refused. */
static struct build *screen_memory(struct tuner *tuner, struct build *reference, double seconds,
                                   size_t pairs, struct strings *notes)
{
    const double until = tuner_time_spent(tuner) + seconds;
    struct build *best = NULL;
    double most = -INFINITY;
    for (size_t i = 0; i < LINK_CANDIDATE_COUNT && (!best || tuner_time_spent(tuner) < until);
         i++) {
        const struct choices candidate = link_candidate(i);
        if (!link_is_allowed(&candidate, &tuner->request->consent) ||
            !stage_can_afford(tuner, tuner->engine->pair_cost))
            continue;
        struct relink_trial trial = relink_trial_run(tuner->engine, reference, &candidate, pairs);
        const char *const too_large =
            trial.refusal ? NULL : link_stage_check_memory(tuner, trial.build);
        if (trial.refusal && !strings_contain(notes, trial.refusal))
            strings_add(notes, trial.refusal);
        if (trial.refusal)
            continue;
        feedback_write_relink(tuner, &trial.record);
        if (too_large) {
            strings_add(notes, string_format("%s is refused: %s", choices_to_string(&candidate),
                                             too_large));
        } else if (worth_of(&trial.record) > most) {
            best = trial.build;
            most = worth_of(&trial.record);
        }
    }
    return most > 0 || tuner->request->most_memory > 0 ? best : NULL;
}

/* Gives the knob to the links and to all the files that the workloads run. */
static void add_everywhere(const struct program *program, size_t knob, struct variant *variant)
{
    variant->link = choices_with(variant->link, knob, 1);
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].live && !program->units[i].pinned)
            variant->files[i] = choices_with(variant->files[i], knob, 1);
}

/* The knob that the compiles must prepare for, if it is allowed and of use; else KNOB_COUNT. */
static size_t knob_for_files(const struct tuner *tuner)
{
    const size_t knob = tuner->engine->for_size ? KNOB_TRIM : KNOB_BIND_LOCAL;
    return consent_has(&tuner->request->consent, link_consent_word(knob)) &&
                   (knob == KNOB_TRIM || tuner->engine->program.has_library)
               ? knob
               : KNOB_COUNT;
}

static bool may_change_memory(const struct tuner *tuner)
{
    const struct program *const program = &tuner->engine->program;
    for (size_t i = 0; i < program->executables.count; i++) {
        const struct decision *const line =
            plan_find_link(&program->pins, program->executables.items[i]);
        if (!line || line->tuned_for)
            return !tuner->engine->for_size;
    }
    return false;
}

void link_stage_run(struct stage_state *state, struct stage_budget budget)
{
    struct tuner *const tuner = state->tuner;
    struct incumbent *const incumbent = &state->incumbent;
    struct strings notes = {0};
    const struct build *const best =
        may_change_memory(tuner)
            ? screen_memory(tuner, incumbent->best, budget.seconds, SCREENING_PAIRS, &notes)
            : NULL;
    if (best)
        incumbent_challenge(tuner, incumbent, &best->variant, MUST_WIN_IN_TURN,
                            &(struct ab_test){0});
    const size_t knob = knob_for_files(tuner);
    if (knob < KNOB_COUNT && stage_can_afford(tuner, incumbent->whole_cost)) {
        struct variant variant = variant_copy(&tuner->engine->program, &incumbent->best->variant);
        add_everywhere(&tuner->engine->program, knob, &variant);
        incumbent_challenge(tuner, incumbent, &variant, MUST_WIN, &(struct ab_test){0});
    }
    strings_extend(&tuner->result->warnings, &notes);
    state->without_pgo = *incumbent;
    if (incumbent->best->variant.link)
        incumbent_keep_stage(tuner, incumbent, choices_to_string(incumbent->best->variant.link));
    else if (!stage_current(tuner)->note)
        stage_note(tuner, "none was faster");
}

void link_stage_add_defaults(struct tuner *tuner, struct build *start, struct variant *variant)
{
    const struct build *const best =
        may_change_memory(tuner) ? screen_memory(tuner, start, 0, 1, &tuner->result->warnings)
                                 : NULL;
    variant->link = best ? best->variant.link : NULL;
    if (knob_for_files(tuner) < KNOB_COUNT)
        add_everywhere(&tuner->engine->program, knob_for_files(tuner), variant);
}
