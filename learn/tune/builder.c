#include "learn/tune/builder.h"

#include "base/arena.h"
#include "base/child.h"
#include "base/clock.h"
#include "base/command.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "base/signals.h"
#include "base/tuning.h"
#include "learn/tune/products.h"
#include "learn/tune/walk.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Files whose times were changed to force a compile, to be changed back. */
struct nudge {
    const char *path;
    struct timespec before, after;
};

struct nudges {
    struct nudge *items;
    size_t count;
};

static struct timespec time_of(const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    return status.st_mtim;
}

static void set_time(const char *path, struct timespec time)
{
    utimensat(AT_FDCWD, path, (const struct timespec[]){{0, UTIME_OMIT}, time}, 0);
}

static void nudge(struct nudges *nudges, const char *path, bool older)
{
    struct nudge *const it = ARENA_PUSH(nudges->items, nudges->count);
    *it = (struct nudge){.path = path, .before = time_of(path)};
    clock_gettime(CLOCK_REALTIME, &it->after);
    if (older)
        file_age(path);
    else
        set_time(path, it->after);
    it->after = time_of(path);
}

static void undo_nudges(const struct nudges *nudges)
{
    for (size_t i = 0; i < nudges->count; i++) {
        const struct nudge *const it = &nudges->items[i];
        const struct timespec now = time_of(it->path);
        if (now.tv_sec == it->after.tv_sec && now.tv_nsec == it->after.tv_nsec)
            set_time(it->path, it->before);
    }
}

static struct strings environment_of(const struct builder *builder, enum build_kind kind)
{
    const char *const folder = builder->session->folder;
    struct strings environment = strings_split("MLCC_RECACHE=1 MLCC_PREFIX=", " ");
    strings_extend(&environment, &builder->session->environment);
    if (kind == BUILD_FINAL) {
        strings_add(&environment, string_format(TUNING_WATCH_VARIABLE "=%s", folder));
        return environment;
    }
    strings_add(&environment, "MLCC_MODEL=none");
    strings_add(&environment, "MLCC_EFFORT=standard");
    strings_add(&environment, string_format("MLCC_DIR=%s/store", folder));
    strings_add(&environment, string_format(TUNING_VARIABLE "=%s", folder));
    strings_add(&environment, string_format(TUNING_ROOT_VARIABLE "=%s", builder->root));
    if (kind != BUILD_TRAINING)
        return environment;
    strings_add(&environment, builder->threaded ? TUNING_TRAIN_VARIABLE "=atomic"
                                                : TUNING_TRAIN_VARIABLE "=single");
    strings_add(&environment, builder->family == FAMILY_GCC ? TUNING_RUNTIME_VARIABLE "=-lgcov"
                                                            : TUNING_RUNTIME_VARIABLE
                                  "=-fcreate-profile");
    return environment;
}

static bool run_command(const struct builder *builder, enum build_kind kind, const char *command)
{
    struct child child = child_shell(command);
    child.environment = environment_of(builder, kind);
    child.time_limit = builder->time_limit;
    if (!child_start(&child) || !child_wait_ticking(&child, builder->tick, builder->context))
        return false;
    /* Ninja prints the compiler's errors on stdout. */
    if (child.output[1].length == 0)
        child.output[1] = child.output[0];
    return child_succeeded(&child) || error_set("'%s' failed: %s", command, error_last());
}

static void keep_record(const struct record *record, const char *bytes, size_t length,
                        void *context)
{
    (void)bytes, (void)length;
    struct journal *const journal = context;
    *ARENA_PUSH(journal->records, journal->count) = *record;
}

static bool run_build(const struct builder *builder, enum build_kind kind, bool clean,
                      struct journal *journal)
{
    const char *const path = session_path(builder->session, TUNING_JOURNAL);
    *journal = (struct journal){0};
    if (clean && !run_command(builder, kind, builder->request->clean))
        return false;
    unlink(path);
    if (!run_command(builder, kind, builder->request->build))
        return false;
    struct text contents = {0};
    struct strings problems = {0};
    if (file_read(path, &contents))
        record_scan(&contents, path, keep_record, journal, &problems);
    return true;
}

/* Only one of the two may be in the tree: the sources, or the objects of an earlier build. */
static struct nudges outdate_everything(const struct builder *builder)
{
    struct nudges nudges = {0};
    const struct walk walk = walk_tree(builder->session, builder->session->top);
    for (size_t i = 0; i < walk.count; i++) {
        const char *const path = walk.items[i].path;
        const bool object = string_matches(path_suffix(path), ".o .lo");
        if (S_ISREG(walk.items[i].status.st_mode) && (object || path_is_source(path)))
            nudge(&nudges, path, object);
    }
    return nudges;
}

/* Archives and copies never pass through mlcc, so they are looked for near what did. */
static struct strings files_made(const struct session *session, const struct journal *journal,
                                 double since)
{
    struct strings made = {0};
    struct strings folders = {0};
    strings_add(&folders, session->top);
    for (size_t i = 0; i < journal->count; i++) {
        const char *const output = journal->records[i].object;
        if (!output || !file_is_regular(output) ||
            string_equal(journal->records[i].outcome, "configure"))
            continue;
        strings_add(&made, path_resolve(output));
        if (!path_below(output, session->top) && !strings_contain(&folders, path_directory(output)))
            strings_add(&folders, path_directory(output));
    }
    for (size_t i = 0; i < folders.count; i++) {
        const struct walk walk = walk_tree(session, folders.items[i]);
        for (const struct walked *file = walk.items; file < walk.items + walk.count; file++)
            if (S_ISREG(file->status.st_mode) && clock_to_seconds(file->status.st_mtim) >= since &&
                (i == 0 || string_ends(file->path, ".a")))
                strings_add(&made, file->path);
    }
    return made;
}

bool builder_run_plain(struct builder *builder, struct journal *journal, struct strings *made)
{
    const bool clean = builder->request->clean != NULL;
    const double started = clock_read(CLOCK_REALTIME_COARSE);
    const struct nudges nudges = clean ? (struct nudges){0} : outdate_everything(builder);
    builder->root = "/";
    const bool done = file_publish(session_path(builder->session, PLAN_FILE), "", 0) &&
                      run_build(builder, BUILD_TRIAL, clean, journal);
    undo_nudges(&nudges);
    if (done)
        *made = files_made(builder->session, journal, started);
    return done;
}

/* To make, libtool's object is the .lo file beside it or above its .libs folder. */
static void remove_output(const char *path)
{
    unlink(path);
    if (!string_ends(path, ".o"))
        return;
    const char *const folder = path_directory(path);
    const char *const name = path_base(path);
    unlink(string_format("%s/%.*s.lo",
                         string_ends(folder, "/.libs") ? path_directory(folder) : folder,
                         (int)strlen(name) - 2, name));
}

static bool was_compiled(const struct journal *journal, const char *source)
{
    for (const struct record *it = journal->records; it < journal->records + journal->count; it++)
        if (string_equal(it->kind, RECORD_CALL) && string_equal(it->source, source))
            return true;
    return false;
}

static bool fell_back(const struct journal *journal)
{
    for (const struct record *it = journal->records; it < journal->records + journal->count; it++)
        if (string_equal(it->kind, RECORD_CALL) &&
            string_matches(it->outcome, "attempt_failed internal_error bad_plan"))
            return !error_set("the compiler failed on '%s': %s", it->object ? it->object : "a file",
                              it->note ? it->note : it->outcome);
    return false;
}

static enum build_outcome blame(const struct builder *builder)
{
    if (signals_interrupted())
        return BUILD_IMPOSSIBLE;
    if (!session_is_short_of_room(builder->session, error_last()))
        return BUILD_FAILED;
    error_set("the disk is full: %s", error_last());
    return BUILD_IMPOSSIBLE;
}

enum build_outcome builder_run(struct builder *builder, enum build_kind kind,
                               const struct build_step *steps, size_t count)
{
    const enum outdating last = builder->request->clean ? OUTDATE_BY_CLEANING : OUTDATE_BY_TOUCHING;
    for (;; builder->outdating++) {
        struct nudges nudges = {0};
        for (size_t i = 0; i < count; i++) {
            for (size_t j = 0; j < steps[i].outputs.count; j++)
                remove_output(steps[i].outputs.items[j]);
            if (builder->outdating == OUTDATE_BY_TOUCHING)
                nudge(&nudges, steps[i].source, false);
        }
        struct journal journal;
        const bool done =
            run_build(builder, kind, builder->outdating == OUTDATE_BY_CLEANING, &journal);
        undo_nudges(&nudges);
        if (!done || fell_back(&journal))
            return blame(builder);
        size_t compiled = 0;
        while (compiled < count && was_compiled(&journal, steps[compiled].source))
            compiled++;
        if (compiled == count)
            return BUILD_DONE;
        error_set("the build does not compile '%s' again when it changes; give --clean CMD, or a "
                  "build command that always compiles",
                  steps[compiled].source);
        if (builder->outdating == last || blame(builder) == BUILD_IMPOSSIBLE)
            return BUILD_IMPOSSIBLE;
    }
}
