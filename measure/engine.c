#include "measure/engine.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/signals.h"
#include "base/undo.h"

#include <math.h>
#include <unistd.h>

enum { FEWEST_SNAPSHOTS = 8, MOST_SNAPSHOTS = 200, SNAPSHOT_BYTES = 1 << 30 };

bool tuner_stop(struct tuner *tuner)
{
    if (!tuner_has_stopped(tuner))
        text_add(&tuner->error, signals_interrupted() ? "interrupted" : error_last());
    return false;
}

bool tuner_has_stopped(const struct tuner *tuner)
{
    return tuner->error.length > 0;
}

double tuner_time_left(const struct tuner *tuner)
{
    return tuner_has_stopped(tuner) ? -INFINITY
                                    : tuner->budget - tuner->reserve - tuner->checkpoint.spent;
}

void tuner_show_progress(void *context)
{
    struct tuner *const tuner = context;
    undo_mark_alive(tuner->session.undo_log);
    tuner->progress.seconds_left = fmax(0, tuner->budget - tuner->checkpoint.spent -
                                               (clock_seconds() - tuner->checkpoint.since));
    tuner->progress.builds = tuner->result->builds;
    tuner->request->show(&tuner->progress);
}

void tuner_offer_best(struct tuner *tuner, double gain, double variance)
{
    const struct interval offered = interval_around(gain, variance);
    if (offered.low > tuner->progress.best.low && gain > 0)
        tuner->progress.best = offered;
}

/* A trial counts only if it was built from the same files as the plain build. */
static enum build_outcome build_trial(struct tuner *tuner, enum build_kind kind,
                                      const struct build_step *steps, size_t count)
{
    enum { MOST_REPEATS = 3 };
    for (int repeats = 0;; repeats++) {
        if (!artifacts_swap_back(&tuner->artifacts) || !artifacts_check_derived(&tuner->artifacts))
            return BUILD_IMPOSSIBLE;
        const enum build_outcome outcome = builder_run(&tuner->builder, kind, steps, count);
        artifacts_note_derived(&tuner->artifacts);
        const char *const cause = string_copy(error_last());
        const enum inputs_state state = inputs_check(&tuner->inputs, outcome == BUILD_DONE);
        if (state == INPUTS_CHANGED)
            return BUILD_IMPOSSIBLE;
        error_set("%s", cause);
        if (state == INPUTS_SAME || outcome == BUILD_IMPOSSIBLE || repeats == MOST_REPEATS)
            return outcome;
        sleep(1); /* so that a file which holds the time of the build changes again */
    }
}

enum build_outcome tuner_build_in_tree(struct tuner *tuner, const struct variant *variant,
                                       enum build_kind kind)
{
    const struct program *const program = &tuner->program;
    struct plan plan = variant_plan(program, variant);
    const struct text text = plan_format(&plan);
    struct hash *const demands = plan_demands(program, &plan);
    struct build_step *steps = NULL;
    size_t count = 0;
    for (size_t i = 0; i < program->unit_count; i++) {
        const bool profiled = variant->files[i] && variant->files[i]->of[KNOB_PROFILE];
        if (profiled)
            hash_add(&demands[i], kind == BUILD_INSTRUMENTED ? (struct hash){0} : tuner->profile);
        /* The last build also puts each live unit on record, for `mlcc explain`, and replaces
         * whatever an earlier plan had built. */
        if (kind == BUILD_FINAL ? program->units[i].live || tuner->builder.has_plan ||
                                      !hash_equal(demands[i], (struct hash){0})
                                : !hash_equal(demands[i], tuner->demands[i]))
            *ARENA_PUSH(steps, count) = program->units[i].step;
    }
    if (kind == BUILD_FINAL)
        return builder_run(&tuner->builder, kind, steps, count);
    if (!file_publish(session_path(&tuner->session, PLAN_FILE), text.data, text.length))
        return BUILD_IMPOSSIBLE;
    const enum build_outcome outcome = build_trial(tuner, kind, steps, count);
    for (size_t i = 0; i < program->unit_count; i++)
        if (!hash_equal(demands[i], tuner->demands[i]))
            tuner->demands[i] = outcome == BUILD_DONE ? demands[i] : (struct hash){1, 0};
    return outcome;
}

static void drop_oldest_snapshot(struct tuner *tuner)
{
    struct build *oldest = NULL;
    size_t kept = 0;
    for (size_t i = 1; i < tuner->build_count; i++) {
        struct build *const build = tuner->builds[i];
        kept += build->last_use > 0;
        if (build->last_use > 0 && build->snapshot != tuner->artifacts.built &&
            (!oldest || build->last_use < oldest->last_use))
            oldest = build;
    }
    if (oldest && kept >= tuner->most_snapshots) {
        directory_remove(oldest->snapshot);
        oldest->last_use = 0;
    }
}

static enum build_outcome make_snapshot(struct tuner *tuner, struct build *build)
{
    const enum build_outcome outcome = tuner_build_in_tree(tuner, &build->variant, BUILD_TRIAL);
    if (outcome == BUILD_IMPOSSIBLE)
        return outcome;
    const char *const cause = string_copy(error_last());
    drop_oldest_snapshot(tuner);
    if (!artifacts_take_snapshot(&tuner->artifacts, build->snapshot))
        return BUILD_IMPOSSIBLE;
    build->last_use = ++tuner->uses;
    error_set("%s", cause);
    return outcome;
}

bool tuner_fetch(struct tuner *tuner, struct build *build)
{
    if (tuner_has_stopped(tuner))
        return false;
    if (build->last_use == 0 && make_snapshot(tuner, build) != BUILD_DONE)
        return tuner_stop(tuner);
    build->last_use = ++tuner->uses;
    return true;
}

/* An empty string, the code's hash and size, and each function's; or only the failure. */
static struct text describe(const struct tuner *tuner, const char *snapshot, const char *failure)
{
    struct text text = {0};
    struct hash code = {0};
    uint64_t size = 0;
    uint64_t *const sizes = arena_alloc(tuner->program.function_count, sizeof *sizes);
    uint64_t *const codes = arena_alloc(tuner->program.function_count, sizeof *codes);
    for (size_t i = 0; !failure && i < tuner->artifacts.linked; i++) {
        struct object object = {0};
        if (tuner->used[i] && !object_read_path(snapshot_file(snapshot, i), true, &object))
            failure = error_last();
        hash_add(&code, object.text);
        size += object.text_size;
        for (const struct object_symbol *it = object.symbols; it < object.symbols + object.count;
             it++) {
            const size_t function = program_find(&tuner->program, it->origin);
            if (function != SIZE_MAX) {
                sizes[function] += it->size;
                codes[function] += it->code.low + it->size;
            }
        }
    }
    pack_string(&text, failure ? failure : "");
    pack_hash(&text, code);
    pack_number(&text, size, 8);
    for (size_t i = 0; !failure && i < tuner->program.function_count; i++) {
        pack_number(&text, sizes[i], 4);
        pack_number(&text, codes[i], 8);
    }
    return text;
}

static void read_description(const struct tuner *tuner, struct unpacker *in, struct build *build)
{
    const char *const failure = unpack_string(in);
    build->failure = *failure ? string_copy(failure) : NULL;
    build->code = unpack_hash(in);
    build->size = unpack_number(in, 8);
    for (size_t i = 0; i < tuner->program.function_count; i++) {
        build->sizes[i] = unpack_number(in, 4);
        build->codes[i] = unpack_number(in, 8);
    }
}

static struct hash key_of(const struct tuner *tuner, const struct variant *variant)
{
    const uint64_t mark = arena_mark();
    struct plan plan = variant_plan(&tuner->program, variant);
    const struct text text = plan_format(&plan);
    struct hash key = hash_bytes(text.data, text.length);
    if (variant_has(&tuner->program, variant, KNOB_PROFILE))
        hash_add(&key, tuner->profile);
    arena_release(mark);
    return key;
}

static struct build *add_build(struct tuner *tuner, const struct variant *variant, struct hash key)
{
    const size_t functions = tuner->program.function_count;
    struct build *const build = arena_alloc(1, sizeof *build);
    *build = (struct build){
        .variant = variant_copy(&tuner->program, variant),
        .key = key,
        .failure = "the tune has stopped",
        .sizes = arena_alloc(functions, sizeof(uint64_t)),
        .codes = arena_alloc(functions, sizeof(uint64_t)),
        .samples = arena_alloc(functions, sizeof(double)),
        .snapshot = session_path(&tuner->session, string_format("builds/%zu", tuner->build_count)),
    };
    tuner->builds = arena_extend(tuner->builds, tuner->build_count, sizeof(struct build *));
    return tuner->builds[tuner->build_count++] = build;
}

void tuner_add_plain(struct tuner *tuner)
{
    tuner->demands = arena_alloc(tuner->program.unit_count, sizeof *tuner->demands);
    struct build *const plain = add_build(tuner, NULL, (struct hash){0});
    if (tuner->program.pins.count == 0)
        plain->key = key_of(tuner, &plain->variant);
    plain->snapshot = tuner->artifacts.plain;
    plain->last_use = ++tuner->uses;
    const struct text text = describe(tuner, plain->snapshot, NULL);
    read_description(tuner, &(struct unpacker){text.data, text.length, false}, plain);
    tuner->most_snapshots =
        (size_t)fmin(MOST_SNAPSHOTS, fmax(FEWEST_SNAPSHOTS,
                                          SNAPSHOT_BYTES / (double)tuner->artifacts.linked_bytes));
}

struct build *tuner_build(struct tuner *tuner, const struct variant *variant)
{
    const struct hash key = key_of(tuner, variant);
    for (size_t i = 0; i < tuner->build_count; i++)
        if (hash_equal(tuner->builds[i]->key, key))
            return tuner->builds[i];
    struct build *const build = add_build(tuner, variant, key);
    struct unpacker answer = {0};
    if (!tuner_has_stopped(tuner) && !checkpoint_lookup(&tuner->checkpoint, key, &answer)) {
        const uint64_t mark = arena_mark();
        const enum build_outcome outcome = make_snapshot(tuner, build);
        if (outcome == BUILD_IMPOSSIBLE)
            tuner_stop(tuner);
        const struct text text =
            describe(tuner, build->snapshot, outcome == BUILD_DONE ? NULL : error_last());
        if (!tuner_has_stopped(tuner) && !checkpoint_store(&tuner->checkpoint, key, &text, &answer))
            tuner_stop(tuner);
        arena_release(mark);
    }
    if (tuner_has_stopped(tuner))
        return build;
    read_description(tuner, &answer, build);
    build->cost = tuner->checkpoint.cost;
    tuner->result->builds++;
    tuner->result->failures += build->failure != NULL;
    return build;
}
