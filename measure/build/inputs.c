#include "measure/build/inputs.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/path.h"
#include "base/pack.h"
#include "base/trial_protocol.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char build_files[] = "[Mm]akefile GNUmakefile Makefile.am *.mk CMakeLists.txt "
                                  "meson.build build.ninja " SETTINGS_FILE;

enum rewriting { NOT_REWRITTEN, PERHAPS_REWRITTEN, REWRITTEN_BY_EVERY_BUILD };

struct input {
    const char *path;
    double first_read;     /* when the first compile that read it started, in seconds since 1970 */
    struct hash contents;  /* as the plain build read them; zero if they were replaced meanwhile */
    struct hash signature; /* this and `time` are as of the last check */
    struct timespec time;
    bool generated;
    enum rewriting rewriting;
};

bool inputs_request(const struct session *session)
{
    return file_publish(session_path(session, TRIAL_INPUTS), "", 0);
}

static int compare_inputs(const void *left, const void *right)
{
    return strcmp(((const struct input *)left)->path, ((const struct input *)right)->path);
}

static void add_input(struct inputs *inputs, const char *path, double read_at)
{
    *ARENA_PUSH(inputs->items, inputs->count) = (struct input){.path = path, .first_read = read_at};
}

static struct inputs sort_and_merge(struct inputs inputs)
{
    struct inputs merged = {0};
    if (inputs.count > 0)
        qsort(inputs.items, inputs.count, sizeof *inputs.items, compare_inputs);
    for (const struct input *it = inputs.items; it < inputs.items + inputs.count; it++) {
        struct input *const last = merged.count > 0 ? &merged.items[merged.count - 1] : NULL;
        if (last && string_equal(last->path, it->path))
            last->first_read = fmin(last->first_read, it->first_read);
        else
            add_input(&merged, it->path, it->first_read);
    }
    return merged;
}

static struct inputs read_noted(const struct session *session)
{
    const char *const list = session_path(session, TRIAL_INPUTS);
    struct text notes = {0};
    struct inputs noted = {0};
    file_read(list, &notes);
    directory_remove(list);
    for (struct unpacker in = {notes.data, notes.length, false}; in.left > 0 && !in.failed;) {
        const double started = (double)unpack_number(&in, 8) / 1e6;
        const struct strings paths = unpack_strings(&in);
        for (size_t i = 0; i < paths.count; i++)
            add_input(&noted, paths.items[i], started);
    }
    return sort_and_merge(noted);
}

static void take_state(struct input *input, struct timespec started)
{
    input->signature = file_signature(input->path);
    file_hash(input->path, &input->contents);
    input->time = file_time(input->path);
    input->generated = time_compare(input->time, started) >= 0;
    const double written = clock_to_seconds(input->time);
    if (written > input->first_read && written <= clock_read(CLOCK_REALTIME))
        input->contents = input->signature = (struct hash){0};
}

struct inputs inputs_collect(const struct workspace *workspace, const struct strings *artifacts,
                             struct timespec started)
{
    const struct inputs noted = read_noted(workspace->session);
    struct inputs inputs = {0};
    for (const struct input *it = noted.items; it < noted.items + noted.count; it++) {
        const char *const resolved = path_resolve(it->path);
        /* A link keeps its own name, so that pointing it elsewhere is a change too. */
        if (resolved && file_is_regular(resolved) && !strings_contain(artifacts, resolved))
            add_input(&inputs, path_absolute(it->path), it->first_read);
    }
    const struct walk walk = workspace_walk(workspace);
    for (const struct walk_entry *it = walk.items; it < walk.items + walk.count; it++)
        if (S_ISREG(it->status.st_mode) && string_matches(path_base(it->path), build_files) &&
            time_compare(it->status.st_mtim, started) < 0)
            add_input(&inputs, it->path, INFINITY);
    inputs = sort_and_merge(inputs);
    for (size_t i = 0; i < inputs.count; i++)
        take_state(&inputs.items[i], started);
    return inputs;
}

static bool has_same_contents(const struct input *input)
{
    struct hash contents;
    return file_hash(input->path, &contents) && hash_equal(contents, input->contents);
}

static enum inputs_state check_input(struct input *input)
{
    const struct hash signature = file_signature(input->path);
    if (input->rewriting == NOT_REWRITTEN && hash_equal(signature, input->signature))
        return INPUTS_SAME;
    const struct timespec time = file_time(input->path);
    const bool written = time_compare(time, input->time) != 0;
    input->signature = signature;
    input->time = time;
    if (input->rewriting == PERHAPS_REWRITTEN) {
        input->rewriting = written ? REWRITTEN_BY_EVERY_BUILD : NOT_REWRITTEN;
        return written ? INPUTS_SAME : INPUTS_CHANGED;
    }
    if (has_same_contents(input))
        return written && !input->generated ? INPUTS_UNSURE : INPUTS_SAME;
    if (!input->generated)
        return INPUTS_CHANGED;
    input->rewriting = PERHAPS_REWRITTEN;
    return INPUTS_UNSURE;
}

enum inputs_state inputs_check(struct inputs *inputs, bool built)
{
    enum inputs_state all = INPUTS_SAME;
    for (struct input *it = inputs->items; it < inputs->items + inputs->count; it++) {
        if (it->rewriting == REWRITTEN_BY_EVERY_BUILD || (it->generated && !built))
            continue;
        const enum inputs_state state = check_input(it);
        if (state == INPUTS_CHANGED) {
            inputs->changed = true;
            error_set("'%s' changed during the tune, so its builds can no longer be compared. Tune "
                      "again, and leave the build's files alone meanwhile",
                      it->path);
            return state;
        }
        all = state == INPUTS_UNSURE ? state : all;
    }
    return all;
}

struct strings inputs_differing(const struct inputs *inputs)
{
    struct strings paths = {0};
    for (const struct input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if (it->rewriting == NOT_REWRITTEN &&
            !hash_equal(file_signature(it->path), it->signature) && !has_same_contents(it))
            strings_add(&paths, it->path);
    return paths;
}

struct strings inputs_rewritten(const struct inputs *inputs)
{
    struct strings paths = {0};
    for (const struct input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if (it->rewriting == REWRITTEN_BY_EVERY_BUILD)
            strings_add(&paths, it->path);
    return paths;
}

struct hash inputs_hash(const struct inputs *inputs)
{
    struct hash hash = {0};
    for (const struct input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if (!it->generated)
            hash_add(&hash, it->contents);
    return hash;
}
