#include "tune/feedback_writer.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/path.h"
#include "base/host.h"
#include "cache/feedback/feedback.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const char *mode_of(const struct program *program, const struct variant *variant)
{
    bool profiled = variant_has(program, variant, KNOB_PROFILE);
    bool lto = variant_has(program, variant, KNOB_LTO);
    for (size_t i = 0; i < program->unit_count; i++) {
        profiled |= program->units[i].profiled;
        lto |= program->units[i].lto;
    }
    bool inlined = false;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        inlined |= knobs[knob].phase == PHASE_INLINING && variant_has(program, variant, knob);
    const bool targeted =
        variant_has(program, variant, KNOB_ARCH) || variant_has(program, variant, KNOB_TUNE);
    const char *const mode =
        string_format("%s%s%s%s%s", variant->link ? "+link" : "", profiled ? "+pgo" : "",
                      lto ? "+lto" : "", targeted ? "+processor" : "", inlined ? "+inlining" : "");
    return *mode ? mode + 1 : "plain";
}

const char *feedback_program_name(const struct program *program)
{
    struct hash place = {0};
    hash_add_string(&place, program->root);
    return string_format("%s-%.6s", path_base(program->root), hash_to_string(place));
}

static struct baseline_record baseline_of(const struct tuner *tuner, const struct build *build)
{
    const struct program *const program = &tuner->engine->program;
    struct hash id = {0};
    hash_add_string(&id, program->root);
    hash_add_string(&id, host_cpu());
    hash_add_string(&id, strings_join(&tuner->request->measure.runs, "\n"));
    hash_add_number(&id, tuner->engine->for_size);
    hash_add(&id, build->code);
    return (struct baseline_record){
        .id = hash_to_string(id),
        .program = feedback_program_name(program),
        .compiler = program->compiler,
        .options = program->configurations.items[0],
        .cpu = host_cpu(),
        .mode = mode_of(program, &build->variant),
        .objective = tuner->engine->for_size ? "size" : "speed",
        .size = build->size,
        .samples = (uint64_t)build->sample_total,
    };
}

static struct function_record describe_function(const struct tuner *tuner,
                                                const struct build *build, size_t index)
{
    const struct program_function *const function = &tuner->engine->program.functions[index];
    return (struct function_record){
        .unit = program_unit_name(&tuner->engine->program, index),
        .name = function->name,
        .size = build->sizes[index],
        .code = build_function_code(build, index),
    };
}

static void store(const struct tuner *tuner, const struct record *record)
{
    struct text text = {0};
    record_write(record, &text);
    feedback_add(feedback_directory(&tuner->request->measure.project->settings), &text);
}

void feedback_write_baseline(const struct tuner *tuner, const struct build *build)
{
    if (engine_has_stopped(tuner->engine))
        return;
    const uint64_t mark = arena_mark();
    struct baseline_record record = baseline_of(tuner, build);
    for (size_t i = 0; i < tuner->engine->program.function_count; i++) {
        if (build->sizes[i] == 0)
            continue;
        struct function_record *const function = ARENA_PUSH(record.functions, record.count);
        *function = describe_function(tuner, build, i);
        function->samples = (uint64_t)build->samples[i];
        function->features = tuner->engine->program.functions[i].features;
    }
    store(tuner, &(const struct record){RECORD_BASELINE, .baseline = record});
    arena_release(mark);
}

/* All the choices that any file makes. */
static const struct choices *all_file_choices(const struct program *program,
                                              const struct variant *variant)
{
    const struct choices *all = NULL;
    for (size_t i = 0; i < program->unit_count; i++)
        all = variant->files[i] ? choices_overlay(all, variant->files[i]) : all;
    return all;
}

void feedback_write_trial(const struct tuner *tuner, const struct ab_test *ab_test)
{
    const struct build *const reference = ab_test->sides[0];
    const struct build *const build = ab_test->sides[1];
    /* A score does not show which function has earned it. */
    if ((engine_has_stopped(tuner->engine) && ab_test->count == 0) ||
        tuner->engine->workloads.method.scored)
        return;
    const uint64_t mark = arena_mark();
    const struct baseline_record baseline = baseline_of(tuner, reference);
    struct trial_record record = {
        .id = string_format("%s-%.16s-%.8s", baseline.id, hash_to_string(build->key),
                            tuner->progress.stage),
        .program = baseline.program,
        .baseline = baseline.id,
        .mode = mode_of(&tuner->engine->program, &build->variant),
        .stage = tuner->progress.stage,
        .choices = all_file_choices(&tuner->engine->program, &build->variant),
        .note = build->failure,
        .outcome = ab_test->outcome,
        .cpu_us = (uint64_t)(ab_test->sum.seconds[1] * 1e6),
        .base_cpu_us = (uint64_t)(ab_test->sum.seconds[0] * 1e6),
        .size = build->size,
        .base_size = reference->size,
        .samples = (uint64_t)ab_test->sum.sample_total[1],
    };
    /* With other inlining, a function of the same name is not the same code. */
    const bool comparable =
        memcmp(reference->variant.files, build->variant.files,
               tuner->engine->program.unit_count * sizeof(const struct choices *)) == 0;
    for (size_t i = 0; comparable && i < tuner->engine->program.function_count; i++) {
        if (reference->variant.functions[i] == build->variant.functions[i])
            continue;
        /* A search gives every hot function the same alignment, so that is no part of what was
         * tried. */
        const struct choices *const tried =
            choices_with(build->variant.functions[i], KNOB_ALIGN_FUNCTION, 0);
        struct function_record *const function = ARENA_PUSH(record.functions, record.count);
        *function = describe_function(tuner, build, i);
        function->choices = tried;
        function->samples = (uint64_t)ab_test->sum.samples[1][i];
        function->base_samples = (uint64_t)ab_test->sum.samples[0][i];
    }
    store(tuner, &(const struct record){RECORD_TRIAL, .trial = record});
    arena_release(mark);
}

static const struct choices *inlining_of(const struct choices *file)
{
    if (!file)
        return NULL;
    const struct choices inlining = choices_in_phase(file, PHASE_INLINING);
    return choices_copy(&inlining);
}

/* A function from a system header is left out: it has no hash to be recognised by, and another
 * project may use it differently. */
static void add_winner(const struct tuner *tuner, const struct build *best, size_t index,
                       const char *level, struct tuned_record *record)
{
    const struct program_function *const function = &tuner->engine->program.functions[index];
    const struct choices *const choices = best->variant.functions[index];
    const struct build *const plain = tuner->engine->builds[0];
    if (function->fixed || !function->features.known[GROUP_SOURCE])
        return;
    for (const struct place *it = function->places; it < function->places + function->place_count;
         it++)
        if (string_equal(tuner->engine->program.units[it->unit].level, level))
            *ARENA_PUSH(record->functions, record->count) = (struct function_record){
                .unit = tuner->engine->program.units[it->unit].name,
                .name = function->name,
                .hash = it->hash,
                .choices = choices,
                .file_choices = inlining_of(best->variant.files[it->unit]),
                .share = (uint64_t)(1e6 * plain->samples[index] / fmax(1, plain->sample_total)),
            };
}

static void add_tuned_at(const struct tuner *tuner, const struct build *best, const char *level)
{
    const struct program *const program = &tuner->engine->program;
    const uint64_t second = 1000000;
    const struct baseline_record build = baseline_of(tuner, best);
    struct hash id = program->sources;
    hash_add_string(&id, string_format("%s %s %s %d", build.compiler, build.objective, level,
                                       record_mode_is_plain(build.mode)));
    struct tuned_record record = {
        .id = hash_to_string(id),
        .program = build.program,
        .compiler = build.compiler,
        .options = string_format("-O%s", level),
        .cpu = build.cpu,
        .mode = build.mode,
        .objective = build.objective,
        .outcome = "ok",
        .cpu_us = second,
        .base_cpu_us = (uint64_t)(tuner->result->interval.speedup * (double)second),
        .size = best->size,
        .base_size = tuner->engine->builds[0]->size,
        .time = (uint64_t)time(NULL),
    };
    for (size_t i = 0; i < program->function_count; i++)
        add_winner(tuner, best, i, level, &record);
    store(tuner, &(const struct record){RECORD_TUNED, .tuned = record});
}

void feedback_write_tuned(const struct tuner *tuner, const struct build *best)
{
    struct strings levels = {0};
    for (const struct program_unit *it = tuner->engine->program.units;
         it < tuner->engine->program.units + tuner->engine->program.unit_count; it++) {
        if (it->live && !strings_contain(&levels, it->level)) {
            strings_add(&levels, it->level);
            add_tuned_at(tuner, best, it->level);
        }
    }
}

void feedback_write_relink(const struct tuner *tuner, const struct relink_record *measured)
{
    struct record record = {RECORD_RELINK, .relink = *measured};
    record.relink.program = feedback_program_name(&tuner->engine->program);
    if (measured->features)
        store(tuner, &record);
}
