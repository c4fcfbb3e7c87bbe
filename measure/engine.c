#include "measure/engine.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "measure/build/partial_build.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { FEWEST_SNAPSHOTS = 8, MOST_SNAPSHOTS = 200, SNAPSHOT_BYTES = 1 << 30 };

const char *build_function_code(const struct build *build, size_t function)
{
    return string_format("%012jx", (uintmax_t)(build->codes[function] >> 16));
}

bool engine_stop(struct engine *engine)
{
    if (!engine_has_stopped(engine))
        text_add(&engine->error, signals_interrupted() ? "interrupted" : error_last());
    return false;
}

bool engine_has_stopped(const struct engine *engine)
{
    return engine->error.length > 0;
}

void engine_tick(void *context)
{
    const struct engine *const engine = context;
    session_mark_alive(&engine->session);
    if (engine->tick)
        engine->tick(engine->context);
}

static void outdate_programs(const struct engine *engine)
{
    for (size_t i = 0; i < engine->artifacts.linked; i++)
        if (engine->used[i])
            file_set_time(engine->artifacts.paths.items[i], UNDO_OUTDATED_TIME);
}

static bool programs_are_outdated(const struct engine *engine)
{
    for (size_t i = 0; i < engine->artifacts.linked; i++)
        if (engine->used[i] &&
            time_compare(file_time(engine->artifacts.paths.items[i]), UNDO_OUTDATED_TIME) <= 0)
            return true;
    return false;
}

/* A trial counts only if it was built from the same files as the plain build. */
static enum build_outcome build_trial(struct engine *engine, enum build_kind kind,
                                      const struct build_step *steps, size_t count, bool relink,
                                      struct trial_log *log)
{
    enum { MOST_REPEATS = 3 };
    for (int repeats = 0;; repeats++) {
        if (!artifacts_swap_back(&engine->artifacts) ||
            !artifacts_check_derived(&engine->artifacts))
            return BUILD_IMPOSSIBLE;
        if (relink)
            outdate_programs(engine);
        const enum build_outcome outcome = builder_run(&engine->builder, kind, steps, count, log);
        artifacts_note_derived(&engine->artifacts);
        const char *const cause = string_copy(error_last());
        const enum inputs_state state = inputs_check(&engine->inputs, outcome == BUILD_DONE);
        if (state == INPUTS_CHANGED)
            return BUILD_IMPOSSIBLE;
        error_set("%s", cause);
        if (state == INPUTS_SAME || outcome == BUILD_IMPOSSIBLE || repeats == MOST_REPEATS)
            return outcome;
        sleep(1); /* so that a file which holds the time of the build changes again */
    }
}

/* They are then compiled again, and so their programs are linked again. */
static void forget_live_units(struct engine *engine)
{
    for (size_t i = 0; i < engine->program.unit_count; i++)
        if (engine->program.units[i].live)
            engine->unit_states[i] = unit_state_unknown;
}

/* Builds with a plan in the workspace, and compiles the units whose decisions have changed. */
static enum build_outcome build_changed_units(struct engine *engine, enum build_kind kind,
                                              struct plan *plan, const struct unit_demands *demands,
                                              struct trial_log *log)
{
    const struct program *const program = &engine->program;
    struct build_step *steps = NULL;
    size_t count = 0;
    bool *const due = arena_alloc(program->unit_count, sizeof *due);
    bool by_link = demands->relink;
    for (size_t i = 0; i < program->unit_count; i++) {
        due[i] = unit_is_due(&engine->unit_states[i], demands, i, &by_link);
        if (due[i])
            *ARENA_PUSH(steps, count) = program->units[i].step;
    }

    const struct text text = plan_format(plan);
    if (!file_publish(session_path(&engine->session, PLAN_FILE), text.data, text.length))
        return BUILD_IMPOSSIBLE;
    const bool relink = by_link || engine->link_decided;
    const enum build_outcome outcome = build_trial(engine, kind, steps, count, relink, log);
    engine->link_decided = outcome == BUILD_DONE ? by_link : relink;
    for (size_t i = 0; i < program->unit_count; i++)
        if (due[i])
            engine->unit_states[i] =
                outcome == BUILD_DONE ? unit_state_after(demands, i) : unit_state_unknown;
    if (outcome != BUILD_DONE || !by_link || !programs_are_outdated(engine))
        return outcome;

    /* Some builds, such as libtool's, do not look at the times of the programs themselves. */
    engine->cannot_relink = true;
    engine->link_decided = false;
    forget_live_units(engine);
    return BUILD_FAILED;
}

/* The last build also puts each live unit on record, for `mlcc explain`, and replaces whatever an
 * earlier plan had built. */
static enum build_outcome build_final(struct engine *engine, const struct hash *unit_keys)
{
    const struct program *const program = &engine->program;
    struct build_step *steps = NULL;
    size_t count = 0;
    for (size_t i = 0; i < program->unit_count; i++)
        if (program->units[i].live || engine->builder.has_plan ||
            !hash_equal(unit_keys[i], (struct hash){0}))
            *ARENA_PUSH(steps, count) = program->units[i].step;
    return builder_run(&engine->builder, BUILD_FINAL, steps, count, &(struct trial_log){0});
}

enum build_outcome engine_build_in_tree(struct engine *engine, const struct variant *variant,
                                        enum build_kind kind)
{
    const struct program *const program = &engine->program;
    struct plan plan = variant_plan(program, variant);
    struct hash *const keys = plan_unit_keys(program, &plan);
    struct hash *const file_keys = arena_alloc(program->unit_count, sizeof *file_keys);
    for (size_t i = 0; i < program->unit_count; i++) {
        if (!variant->files[i])
            continue;
        file_keys[i] = hash_bytes(variant->files[i]->of, sizeof variant->files[i]->of);
        const struct hash profile =
            kind == BUILD_INSTRUMENTED ? (struct hash){0} : engine->pgo_profile;
        if (variant->files[i]->of[KNOB_PROFILE]) {
            hash_add(&keys[i], profile);
            hash_add(&file_keys[i], profile);
        }
    }
    if (kind == BUILD_FINAL)
        return build_final(engine, keys);
    struct unit_demands demands = {.keys = keys, .file_keys = file_keys};
    if (!partial_build_announce(&engine->session, program, variant, &demands.hot))
        return BUILD_IMPOSSIBLE;
    const bool changes_link = variant->link != engine->link_choices;
    engine->link_choices = variant->link;
    if ((variant->hot || changes_link) && !engine->cannot_relink) {
        demands.relink = changes_link;
        if (variant->hot)
            demands.left_to_link = partial_build_left_to_link(&engine->session, program, variant);
        const enum build_outcome outcome =
            build_changed_units(engine, kind, &plan, &demands, &(struct trial_log){0});
        if (!engine->cannot_relink)
            return outcome;
        demands.relink = false;
        demands.left_to_link = NULL;
    }
    if (changes_link)
        forget_live_units(engine);
    return build_changed_units(engine, kind, &plan, &demands, &(struct trial_log){0});
}

static void drop_oldest_snapshot(struct engine *engine)
{
    struct build *oldest = NULL;
    size_t kept = 0;
    for (size_t i = 1; i < engine->build_count; i++) {
        struct build *const build = engine->builds[i];
        kept += build->last_use > 0;
        if (build->last_use > 0 && build->snapshot != engine->artifacts.built &&
            (!oldest || build->last_use < oldest->last_use))
            oldest = build;
    }
    if (oldest && kept >= engine->most_snapshots) {
        directory_remove(oldest->snapshot);
        oldest->last_use = 0;
    }
}

/* Follows a build that ended with `outcome`. Returns that, unless the snapshot cannot be taken. */
static enum build_outcome take_snapshot(struct engine *engine, struct build *build,
                                        enum build_outcome outcome)
{
    if (outcome == BUILD_IMPOSSIBLE)
        return outcome;
    const char *const cause = string_copy(error_last());
    drop_oldest_snapshot(engine);
    if (!artifacts_take_snapshot(&engine->artifacts, build->snapshot))
        return BUILD_IMPOSSIBLE;
    build->last_use = ++engine->uses;
    error_set("%s", cause);
    return outcome;
}

static enum build_outcome make_snapshot(struct engine *engine, struct build *build)
{
    return take_snapshot(engine, build, engine_build_in_tree(engine, &build->variant, BUILD_TRIAL));
}

bool engine_fetch(struct engine *engine, struct build *build)
{
    if (engine_has_stopped(engine))
        return false;
    if (build->last_use == 0 && make_snapshot(engine, build) != BUILD_DONE)
        return engine_stop(engine);
    build->last_use = ++engine->uses;
    return true;
}

/* Reads a snapshot, and writes for the checkpoint why the build failed, or an empty string; the
 * hash and the sizes of its code; and, unless it failed, each function's size and hash. */
static struct text describe(const struct engine *engine, const char *snapshot, const char *failure)
{
    struct text text = {0};
    struct hash code = {0};
    uint64_t size = 0;
    uint64_t function_bytes = 0;
    uint64_t *const sizes = arena_alloc(engine->program.function_count, sizeof *sizes);
    struct hash *const codes = arena_alloc(engine->program.function_count, sizeof *codes);
    for (size_t i = 0; !failure && i < engine->artifacts.linked; i++) {
        struct object object = {0};
        if (engine->used[i] && !object_read_path(snapshot_file(snapshot, i), true, &object))
            failure = error_last();
        hash_add(&code, object.text);
        size += object.text_size;
        for (const struct object_symbol *it = object.symbols; it < object.symbols + object.count;
             it++) {
            const size_t function = program_find_symbol(&engine->program, it);
            function_bytes += it->size;
            if (function != SIZE_MAX) {
                sizes[function] += it->size;
                hash_add(&codes[function], it->code);
            }
        }
    }
    pack_string(&text, failure ? failure : "");
    pack_hash(&text, code);
    pack_number(&text, size, 8);
    pack_number(&text, function_bytes, 8);
    for (size_t i = 0; !failure && i < engine->program.function_count; i++) {
        pack_number(&text, sizes[i], 4);
        pack_number(&text, codes[i].high, 8);
    }
    return text;
}

static void read_description(const struct engine *engine, struct unpacker *in, struct build *build)
{
    const char *const failure = unpack_string(in);
    build->failure = *failure ? string_copy(failure) : NULL;
    build->code = unpack_hash(in);
    build->size = unpack_number(in, 8);
    build->function_bytes = unpack_number(in, 8);
    for (size_t i = 0; i < engine->program.function_count; i++) {
        build->sizes[i] = unpack_number(in, 4);
        build->codes[i] = unpack_number(in, 8);
    }
}

static struct hash key_of(const struct engine *engine, const struct variant *variant)
{
    const uint64_t mark = arena_mark();
    struct plan plan = variant_plan(&engine->program, variant);
    const struct text text = plan_format(&plan);
    struct hash key = hash_bytes(text.data, text.length);
    if (variant_has(&engine->program, variant, KNOB_PROFILE))
        hash_add(&key, engine->pgo_profile);
    if (variant->hot)
        hash_add_bytes(&key, variant->hot, engine->program.function_count * sizeof *variant->hot);
    arena_release(mark);
    return key;
}

static struct build empty_build(const struct engine *engine, const char *snapshot)
{
    const size_t functions = engine->program.function_count;
    return (struct build){
        .failure = "measuring has stopped",
        .sizes = arena_alloc(functions, sizeof(uint64_t)),
        .codes = arena_alloc(functions, sizeof(uint64_t)),
        .samples = arena_alloc(functions, sizeof(double)),
        .snapshot = snapshot,
    };
}

static struct build *add_build(struct engine *engine, const struct variant *variant,
                               struct hash key)
{
    struct build *const build = arena_alloc(1, sizeof *build);
    *build = empty_build(
        engine, session_path(&engine->session, string_format("builds/%zu", engine->build_count)));
    build->variant = variant_copy(&engine->program, variant);
    build->key = key;
    engine->builds = arena_extend(engine->builds, engine->build_count, sizeof(struct build *));
    return engine->builds[engine->build_count++] = build;
}

void engine_add_plain(struct engine *engine)
{
    engine->scratch_snapshot = session_path(&engine->session, "builds/scratch");
    engine->unit_states = arena_alloc(engine->program.unit_count, sizeof *engine->unit_states);
    struct build *const plain = add_build(engine, NULL, (struct hash){0});
    if (engine->program.pins.count == 0)
        plain->key = key_of(engine, &plain->variant);
    plain->snapshot = engine->artifacts.plain;
    plain->last_use = ++engine->uses;
    const struct text text = describe(engine, plain->snapshot, NULL);
    read_description(engine, &(struct unpacker){text.data, text.length, false}, plain);
    engine->most_snapshots =
        (size_t)fmin(MOST_SNAPSHOTS, fmax(FEWEST_SNAPSHOTS,
                                          SNAPSHOT_BYTES / (double)engine->artifacts.linked_bytes));
}

/* Adds the record for `struct build` to a description, from the log of the latest build. */
static void describe_link(const struct engine *engine, struct text *text)
{
    const struct trial_log log = builder_latest_log(&engine->builder);
    struct record record = {RECORD_LINK, .link.id = ""};
    for (size_t i = 0; i < log.link_count; i++)
        if (strings_contain(&engine->program.executables, path_base(log.links[i].output))
                ? log.links[i].features || !record.link.choices
                : !record.link.features && log.links[i].choices)
            record.link = log.links[i];
    struct text written = {0};
    record_write(&record, &written);
    pack_string(text, written.data);
}

static void read_link(struct unpacker *in, struct build *build)
{
    const char *const text = unpack_string(in);
    struct record record;
    if (record_parse(text, strlen(text), &record))
        build->link = record.link;
    /* Another allocator can leave the program's own code as it was. */
    hash_add_string(&build->code, choices_to_string(build->variant.link));
}

struct build *engine_build(struct engine *engine, const struct variant *variant)
{
    const struct hash key = key_of(engine, variant);
    for (size_t i = 0; i < engine->build_count; i++)
        if (hash_equal(engine->builds[i]->key, key))
            return engine->builds[i];
    struct build *const build = add_build(engine, variant, key);
    struct unpacker result = {0};
    if (!engine_has_stopped(engine) && !checkpoint_lookup(&engine->checkpoint, key, &result)) {
        const uint64_t mark = arena_mark();
        const enum build_outcome outcome = make_snapshot(engine, build);
        if (outcome == BUILD_IMPOSSIBLE)
            engine_stop(engine);
        struct text text =
            describe(engine, build->snapshot, outcome == BUILD_DONE ? NULL : error_last());
        if (variant->link)
            describe_link(engine, &text);
        if (!engine_has_stopped(engine) &&
            !checkpoint_store(&engine->checkpoint, key, &text, &result))
            engine_stop(engine);
        arena_release(mark);
    }
    if (engine_has_stopped(engine))
        return build;
    read_description(engine, &result, build);
    if (variant->link && !build->failure)
        read_link(&result, build);
    build->cost = engine->checkpoint.cost;
    engine->counts.builds++;
    engine->counts.failures += build->failure != NULL;
    return build;
}

struct build engine_build_plan(struct engine *engine, struct plan *plan, const bool *units,
                               struct trial_log *log)
{
    const struct program *const program = &engine->program;
    struct build build = empty_build(engine, engine->scratch_snapshot);
    *log = (struct trial_log){0};
    if (engine_has_stopped(engine))
        return build;

    /* No other build has this number, so these units are compiled now, and in the next build too.
     */
    struct hash *const unit_keys = plan_unit_keys(program, plan);
    for (size_t i = 0; i < program->unit_count; i++)
        if (units[i])
            hash_add_number(&unit_keys[i], engine->counts.builds);
    const enum build_outcome outcome =
        take_snapshot(engine, &build,
                      build_changed_units(engine, BUILD_TRIAL, plan,
                                          &(const struct unit_demands){.keys = unit_keys}, log));
    if (outcome == BUILD_IMPOSSIBLE) {
        engine_stop(engine);
        return build;
    }
    const struct text text =
        describe(engine, build.snapshot, outcome == BUILD_DONE ? NULL : error_last());
    read_description(engine, &(struct unpacker){text.data, text.length, false}, &build);
    engine->counts.builds++;
    engine->counts.failures += build.failure != NULL;
    return build;
}
