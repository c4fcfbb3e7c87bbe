#include "tune/feedback_writer.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/host.h"
#include "base/path.h"
#include "cache/feedback.h"

#include <math.h>
#include <string.h>
#include <time.h>

static const char *mode_of(const struct program *program, const struct variant *variant)
{
    bool profiled = variant_has(program, variant, FILE_KNOB_PROFILE);
    bool lto = variant_has(program, variant, FILE_KNOB_LTO);
    for (size_t i = 0; i < program->unit_count; i++) {
        profiled |= program->units[i].profiled;
        lto |= program->units[i].lto;
    }
    bool inlined = false;
    for (size_t knob = FILE_KNOB_FIRST_INLINING; knob < FILE_KNOB_COUNT; knob++)
        inlined |= variant_has(program, variant, knob);
    const char *const mode = string_format("%s%s%s", profiled ? "+pgo" : "", lto ? "+lto" : "",
                                           inlined ? "+inlining" : "");
    return *mode ? mode + 1 : "plain";
}

const char *feedback_program_name(const struct program *program)
{
    struct hash place = {0};
    hash_add_string(&place, program->root);
    return string_format("%s-%.6s", path_base(program->root), hash_to_string(place));
}

static struct record profile_of(const struct tuner *tuner, const struct build *build)
{
    const struct program *const program = &tuner->program;
    struct hash id = {0};
    hash_add_string(&id, program->root);
    hash_add_string(&id, host_cpu());
    hash_add_string(&id, strings_join(&tuner->request->runs, "\n"));
    hash_add_number(&id, tuner->for_size);
    hash_add(&id, build->code);
    return (struct record){
        .kind = RECORD_BASELINE,
        .id = hash_to_string(id),
        .program = feedback_program_name(program),
        .compiler = program->compiler,
        .options = program->configurations.items[0],
        .cpu = host_cpu(),
        .mode = mode_of(program, &build->variant),
        .objective = tuner->for_size ? "size" : "speed",
        .size = build->size,
        .samples = (uint64_t)build->sample_total,
    };
}

static struct function_record *add_function(const struct tuner *tuner, const struct build *build,
                                            size_t index, struct record *record)
{
    const struct program_function *const function = &tuner->program.functions[index];
    struct function_record *const added = ARENA_PUSH(record->functions, record->count);
    added->unit = tuner->program.units[function->places[0].unit].name;
    added->name = function->name;
    added->size = build->sizes[index];
    added->code = string_format("%012jx", (uintmax_t)(build->codes[index] >> 16));
    return added;
}

static void store(const struct tuner *tuner, const struct record *record)
{
    struct text text = {0};
    record_write(record, &text);
    feedback_add(feedback_directory(&tuner->request->project->settings), &text);
}

void feedback_write_baseline(const struct tuner *tuner, const struct build *build)
{
    if (tuner_has_stopped(tuner))
        return;
    const uint64_t mark = arena_mark();
    struct record record = profile_of(tuner, build);
    for (size_t i = 0; i < tuner->program.function_count; i++) {
        if (build->sizes[i] == 0)
            continue;
        struct function_record *const function = add_function(tuner, build, i, &record);
        function->samples = (uint64_t)build->samples[i];
        function->features = tuner->program.functions[i].features;
    }
    store(tuner, &record);
    arena_release(mark);
}

/* All the choices that any file makes. */
static const char *file_flags(const struct program *program, const struct variant *variant)
{
    const struct choices *all = NULL;
    for (size_t i = 0; i < program->unit_count; i++)
        all = variant->files[i] ? choices_overlay(all, variant->files[i]) : all;
    return all ? choices_spell(&file_knob_table, all) : NULL;
}

void feedback_write_trial(const struct tuner *tuner, const struct ab_test *ab_test)
{
    const struct build *const reference = ab_test->sides[0];
    const struct build *const build = ab_test->sides[1];
    if (tuner_has_stopped(tuner) && ab_test->count == 0)
        return;
    const uint64_t mark = arena_mark();
    const struct record profile = profile_of(tuner, reference);
    struct record record = {
        .kind = RECORD_TRIAL,
        .id = string_format("%s-%.16s-%.8s", profile.id, hash_to_string(build->key),
                            tuner->progress.stage),
        .program = profile.program,
        .profile = profile.id,
        .mode = mode_of(&tuner->program, &build->variant),
        .method = tuner->progress.stage,
        .flags = file_flags(&tuner->program, &build->variant),
        .note = build->failure,
        .outcome = ab_test->outcome,
        .cpu_us = (uint64_t)(ab_test->sum.seconds[1] * 1e6),
        .base_cpu_us = (uint64_t)(ab_test->sum.seconds[0] * 1e6),
        .size = build->size,
        .base_size = reference->size,
        .samples = (uint64_t)ab_test->sum.sample_total[1],
    };
    /* With other inlining, a function of the same name is not the same code. */
    const bool comparable = memcmp(reference->variant.files, build->variant.files,
                                   tuner->program.unit_count * sizeof(const struct choices *)) == 0;
    for (size_t i = 0; comparable && i < tuner->program.function_count; i++) {
        if (reference->variant.functions[i] == build->variant.functions[i])
            continue;
        /* Alignment is held for all of a search, so it is no part of what was tried. */
        const struct choices *const tried =
            choices_with(build->variant.functions[i], KNOB_ALIGN_FUNCTION, 0);
        struct function_record *const function = add_function(tuner, build, i, &record);
        function->flags = tried ? choices_to_string(tried) : NULL;
        function->samples = (uint64_t)ab_test->sum.samples[1][i];
        function->base_samples = (uint64_t)ab_test->sum.samples[0][i];
    }
    store(tuner, &record);
    arena_release(mark);
}

static const char *inlining_of(const struct choices *file)
{
    struct choices inlining = file ? *file : (struct choices){0};
    choices_keep_inlining(&inlining);
    return choices_is_empty(&inlining) ? NULL : choices_spell(&file_knob_table, &inlining);
}

/* One from a system header has no hash to know it by, and another project may use it otherwise. */
static void add_winner(const struct tuner *tuner, const struct build *best, size_t index,
                       const char *level, struct record *record)
{
    const struct program_function *const function = &tuner->program.functions[index];
    const struct choices *const choices = best->variant.functions[index];
    const struct build *const plain = tuner->builds[0];
    if (function->fixed || !function->features.known[GROUP_SOURCE])
        return;
    for (const struct place *it = function->places; it < function->places + function->place_count;
         it++)
        if (string_equal(tuner->program.units[it->unit].level, level))
            *ARENA_PUSH(record->functions, record->count) = (struct function_record){
                .unit = tuner->program.units[it->unit].name,
                .name = function->name,
                .hash = it->hash,
                .flags = choices ? choices_to_string(choices) : NULL,
                .file_flags = inlining_of(best->variant.files[it->unit]),
                .share = (uint64_t)(1e6 * plain->samples[index] / fmax(1, plain->sample_total)),
            };
}

static void add_tuned_at(const struct tuner *tuner, const struct build *best, const char *level)
{
    const struct program *const program = &tuner->program;
    const uint64_t second = 1000000;
    struct record record = profile_of(tuner, best);
    struct hash id = program->sources;
    hash_add_string(&id, string_format("%s %s %s %d", record.compiler, record.objective, level,
                                       record_is_plain(&record)));
    record.kind = RECORD_TUNED;
    record.id = hash_to_string(id);
    record.options = string_format("-O%s", level);
    record.outcome = "ok";
    record.time = (uint64_t)time(NULL);
    record.samples = 0;
    record.cpu_us = second;
    record.base_cpu_us = (uint64_t)(tuner->result->interval.speedup * (double)second);
    record.base_size = tuner->builds[0]->size;
    for (size_t i = 0; i < program->function_count; i++)
        add_winner(tuner, best, i, level, &record);
    store(tuner, &record);
}

void feedback_write_tuned(const struct tuner *tuner, const struct build *best)
{
    struct strings levels = {0};
    for (const struct program_unit *it = tuner->program.units;
         it < tuner->program.units + tuner->program.unit_count; it++) {
        if (it->live && !strings_contain(&levels, it->level)) {
            strings_add(&levels, it->level);
            add_tuned_at(tuner, best, it->level);
        }
    }
}
