#include "tune/tuner.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/signals.h"
#include "base/undo.h"

#include <math.h>
#include <unistd.h>

enum { FEWEST_SNAPSHOTS = 8, MOST_SNAPSHOTS = 200, SNAPSHOT_BYTES = 1 << 30 };

bool lab_stop(struct lab *lab)
{
    if (!lab_has_stopped(lab))
        text_add(&lab->error, signals_interrupted() ? "interrupted" : error_last());
    return false;
}

bool lab_has_stopped(const struct lab *lab)
{
    return lab->error.length > 0;
}

double lab_time_left(const struct lab *lab)
{
    return lab_has_stopped(lab) ? -INFINITY : lab->budget - lab->reserve - lab->memo.spent;
}

void lab_show_progress(void *context)
{
    struct lab *const lab = context;
    undo_mark_alive(lab->session.undo_log);
    lab->progress.seconds_left =
        fmax(0, lab->budget - lab->memo.spent - (clock_seconds() - lab->memo.since));
    lab->progress.builds = lab->result->builds;
    lab->request->show(&lab->progress);
}

void lab_offer_best(struct lab *lab, double gain, double variance)
{
    const struct interval offered = interval_around(gain, variance);
    if (offered.low > lab->progress.best.low && gain > 0)
        lab->progress.best = offered;
}

/* A trial counts only if it was built from the same files as the plain build. */
static enum build_outcome build_trial(struct lab *lab, enum build_kind kind,
                                      const struct build_step *steps, size_t count)
{
    enum { MOST_REPEATS = 3 };
    for (int repeats = 0;; repeats++) {
        if (!products_swap_back(&lab->products) || !products_check_derived(&lab->products))
            return BUILD_IMPOSSIBLE;
        const enum build_outcome outcome = builder_run(&lab->builder, kind, steps, count);
        products_note_derived(&lab->products);
        const char *const cause = string_copy(error_last());
        const enum inputs_state state = inputs_check(&lab->inputs, outcome == BUILD_DONE);
        if (state == INPUTS_CHANGED)
            return BUILD_IMPOSSIBLE;
        error_set("%s", cause);
        if (state == INPUTS_SAME || outcome == BUILD_IMPOSSIBLE || repeats == MOST_REPEATS)
            return outcome;
        sleep(1); /* so that a file which holds the time of the build changes again */
    }
}

enum build_outcome lab_build_in_tree(struct lab *lab, const struct candidate *candidate,
                                     enum build_kind kind)
{
    const struct program *const program = &lab->program;
    struct plan plan = candidate_plan(program, candidate);
    const struct text text = plan_format(&plan);
    struct hash *const demands = plan_demands(program, &plan);
    struct build_step *steps = NULL;
    size_t count = 0;
    for (size_t i = 0; i < program->unit_count; i++) {
        const bool profiled = candidate->files[i] && candidate->files[i]->of[FILE_KNOB_PROFILE];
        if (profiled)
            hash_add(&demands[i], kind == BUILD_TRAINING ? (struct hash){0} : lab->profile);
        /* The last build also puts each live unit on record, for `mlcc explain`, and replaces
         * whatever an earlier plan had built. */
        if (kind == BUILD_FINAL ? program->units[i].live || lab->builder.has_plan ||
                                      !hash_equal(demands[i], (struct hash){0})
                                : !hash_equal(demands[i], lab->demands[i]))
            *ARENA_PUSH(steps, count) = program->units[i].step;
    }
    if (kind == BUILD_FINAL)
        return builder_run(&lab->builder, kind, steps, count);
    if (!file_publish(session_path(&lab->session, PLAN_FILE), text.data, text.length))
        return BUILD_IMPOSSIBLE;
    const enum build_outcome outcome = build_trial(lab, kind, steps, count);
    for (size_t i = 0; i < program->unit_count; i++)
        if (!hash_equal(demands[i], lab->demands[i]))
            lab->demands[i] = outcome == BUILD_DONE ? demands[i] : (struct hash){1, 0};
    return outcome;
}

static void drop_oldest_snapshot(struct lab *lab)
{
    struct build *oldest = NULL;
    size_t kept = 0;
    for (size_t i = 1; i < lab->build_count; i++) {
        struct build *const build = lab->builds[i];
        kept += build->last_use > 0;
        if (build->last_use > 0 && build->snapshot != lab->products.built &&
            (!oldest || build->last_use < oldest->last_use))
            oldest = build;
    }
    if (oldest && kept >= lab->most_snapshots) {
        directory_remove(oldest->snapshot);
        oldest->last_use = 0;
    }
}

static enum build_outcome make_snapshot(struct lab *lab, struct build *build)
{
    const enum build_outcome outcome = lab_build_in_tree(lab, &build->candidate, BUILD_TRIAL);
    if (outcome == BUILD_IMPOSSIBLE)
        return outcome;
    const char *const cause = string_copy(error_last());
    drop_oldest_snapshot(lab);
    if (!products_take_snapshot(&lab->products, build->snapshot))
        return BUILD_IMPOSSIBLE;
    build->last_use = ++lab->uses;
    error_set("%s", cause);
    return outcome;
}

bool lab_fetch(struct lab *lab, struct build *build)
{
    if (lab_has_stopped(lab))
        return false;
    if (build->last_use == 0 && make_snapshot(lab, build) != BUILD_DONE)
        return lab_stop(lab);
    build->last_use = ++lab->uses;
    return true;
}

/* An empty string, the code's hash and size, and each function's; or only the failure. */
static struct text describe(const struct lab *lab, const char *snapshot, const char *failure)
{
    struct text text = {0};
    struct hash code = {0};
    uint64_t size = 0;
    uint64_t *const sizes = arena_alloc(lab->program.function_count, sizeof *sizes);
    uint64_t *const codes = arena_alloc(lab->program.function_count, sizeof *codes);
    for (size_t i = 0; !failure && i < lab->products.linked; i++) {
        struct object object = {0};
        if (lab->used[i] && !object_read_path(snapshot_file(snapshot, i), true, &object))
            failure = error_last();
        hash_add(&code, object.text);
        size += object.text_size;
        for (const struct object_symbol *it = object.symbols; it < object.symbols + object.count;
             it++) {
            const size_t function = program_find(&lab->program, it->origin);
            if (function != SIZE_MAX) {
                sizes[function] += it->size;
                codes[function] += it->code.low + it->size;
            }
        }
    }
    pack_string(&text, failure ? failure : "");
    pack_hash(&text, code);
    pack_number(&text, size, 8);
    for (size_t i = 0; !failure && i < lab->program.function_count; i++) {
        pack_number(&text, sizes[i], 4);
        pack_number(&text, codes[i], 8);
    }
    return text;
}

static void read_description(const struct lab *lab, struct unpacker *in, struct build *build)
{
    const char *const failure = unpack_string(in);
    build->failure = *failure ? string_copy(failure) : NULL;
    build->code = unpack_hash(in);
    build->size = unpack_number(in, 8);
    for (size_t i = 0; i < lab->program.function_count; i++) {
        build->sizes[i] = unpack_number(in, 4);
        build->codes[i] = unpack_number(in, 8);
    }
}

static struct hash key_of(const struct lab *lab, const struct candidate *candidate)
{
    const uint64_t mark = arena_mark();
    struct plan plan = candidate_plan(&lab->program, candidate);
    const struct text text = plan_format(&plan);
    struct hash key = hash_bytes(text.data, text.length);
    if (candidate_has(&lab->program, candidate, FILE_KNOB_PROFILE))
        hash_add(&key, lab->profile);
    arena_release(mark);
    return key;
}

static struct build *add_build(struct lab *lab, const struct candidate *candidate, struct hash key)
{
    const size_t functions = lab->program.function_count;
    struct build *const build = arena_alloc(1, sizeof *build);
    *build = (struct build){
        .candidate = candidate_copy(&lab->program, candidate),
        .key = key,
        .failure = "the tune has stopped",
        .sizes = arena_alloc(functions, sizeof(uint64_t)),
        .codes = arena_alloc(functions, sizeof(uint64_t)),
        .samples = arena_alloc(functions, sizeof(double)),
        .snapshot = session_path(&lab->session, string_format("builds/%zu", lab->build_count)),
    };
    lab->builds = arena_extend(lab->builds, lab->build_count, sizeof(struct build *));
    return lab->builds[lab->build_count++] = build;
}

void lab_add_plain(struct lab *lab)
{
    lab->demands = arena_alloc(lab->program.unit_count, sizeof *lab->demands);
    struct build *const plain = add_build(lab, NULL, (struct hash){0});
    if (lab->program.pins.count == 0)
        plain->key = key_of(lab, &plain->candidate);
    plain->snapshot = lab->products.plain;
    plain->last_use = ++lab->uses;
    const struct text text = describe(lab, plain->snapshot, NULL);
    read_description(lab, &(struct unpacker){text.data, text.length, false}, plain);
    lab->most_snapshots =
        (size_t)fmin(MOST_SNAPSHOTS,
                     fmax(FEWEST_SNAPSHOTS, SNAPSHOT_BYTES / (double)lab->products.linked_bytes));
}

struct build *lab_build(struct lab *lab, const struct candidate *candidate)
{
    const struct hash key = key_of(lab, candidate);
    for (size_t i = 0; i < lab->build_count; i++)
        if (hash_equal(lab->builds[i]->key, key))
            return lab->builds[i];
    struct build *const build = add_build(lab, candidate, key);
    struct unpacker answer = {0};
    if (!lab_has_stopped(lab) && !memo_recall(&lab->memo, key, &answer)) {
        const uint64_t mark = arena_mark();
        const enum build_outcome outcome = make_snapshot(lab, build);
        if (outcome == BUILD_IMPOSSIBLE)
            lab_stop(lab);
        const struct text text =
            describe(lab, build->snapshot, outcome == BUILD_DONE ? NULL : error_last());
        if (!lab_has_stopped(lab) && !memo_note(&lab->memo, key, &text, &answer))
            lab_stop(lab);
        arena_release(mark);
    }
    if (lab_has_stopped(lab))
        return build;
    read_description(lab, &answer, build);
    build->cost = lab->memo.cost;
    lab->result->builds++;
    lab->result->failures += build->failure != NULL;
    return build;
}
