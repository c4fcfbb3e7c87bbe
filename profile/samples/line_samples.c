#include "profile/samples/line_samples.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/path.h"
#include "measure/run/perf_data.h"

#include <stdlib.h>

/* The samples of one build, from all the files. */
struct sampled_build {
    const char *build_id, *path;
    struct sampled_binary binary;
    struct sample_offsets offsets;
};

struct builds {
    struct binaries binaries;
    struct sampled_build *items;
    size_t count;
};

static struct sampled_build *build_with_id(struct builds *builds, const char *build_id,
                                           const char *path)
{
    for (size_t i = 0; i < builds->count; i++)
        if (string_equal(builds->items[i].build_id, build_id))
            return &builds->items[i];
    struct sampled_build *const added = ARENA_PUSH(builds->items, builds->count);
    *added = (struct sampled_build){
        build_id, path, binaries_find(&builds->binaries, build_id, path), {0}};
    return added;
}

static const char *explain_unusable(const struct sampled_build *build)
{
    if (!build->binary.code)
        return string_format("the build of '%s' that was sampled, with the build id %s, is not "
                             "here; put a copy of it in the project",
                             build->path, build->build_id);
    return build->binary.debug_information
               ? NULL
               : string_format("'%s' has no debug information; build it with -g, and keep a copy "
                               "that is not stripped in the project",
                               build->path);
}

/* A file must have samples of some build that can be used. Other programs may have run beside it.
 */
static bool add_file(struct builds *builds, const char *path, struct strings *warnings)
{
    enum { NOTABLE_ONE_IN = 20 };
    struct perf_data data;
    if (!perf_data_read(path, &data))
        return false;
    const char *trouble =
        "it has no samples of a program with a build id, other than the system's libraries";
    size_t most_lost = 0;
    bool is_used = false;
    for (size_t i = 0; i < data.files.count; i++) {
        if (data.files.items[i][0] != '/' || path_is_system_library(data.files.items[i]))
            continue;
        struct sampled_build *const build =
            build_with_id(builds, data.build_ids.items[i], data.files.items[i]);
        const size_t before = build->offsets.count;
        for (const struct sample *it = data.samples.items;
             it < data.samples.items + data.samples.count; it++)
            if (string_equal(it->file, data.files.items[i]))
                *ARENA_PUSH(build->offsets.items, build->offsets.count) = it->offset;
        const size_t own = build->offsets.count - before;
        is_used |= own > 0 && !explain_unusable(build);
        if (explain_unusable(build) && own > most_lost) {
            most_lost = own;
            trouble = explain_unusable(build);
        }
    }
    if (is_used && most_lost > data.samples.count / NOTABLE_ONE_IN)
        strings_add(warnings,
                    string_format("some samples of '%s' are left out: %s", path, trouble));
    return is_used || error_set("'%s' cannot be used: %s", path, trouble);
}

static int by_place(const void *left, const void *right)
{
    const uint64_t a = ((const struct place_frequency *)left)->place;
    const uint64_t b = ((const struct place_frequency *)right)->place;
    return (a > b) - (a < b);
}

static int by_place_copy_and_falling_frequency(const void *left, const void *right)
{
    const struct place_frequency *const a = left;
    const struct place_frequency *const b = right;
    if (a->place != b->place)
        return by_place(a, b);
    return a->copy != b->copy ? (a->copy > b->copy) - (a->copy < b->copy)
                              : (a->frequency < b->frequency) - (a->frequency > b->frequency);
}

/* An optimiser moves code to where it runs less often, so within one copy the highest frequency
 * counts. The copies add up. */
static void sum_copies(struct line_samples *samples)
{
    if (samples->count > 1)
        qsort(samples->items, samples->count, sizeof *samples->items,
              by_place_copy_and_falling_frequency);
    size_t count = 0;
    for (const struct place_frequency *it = samples->items; it < samples->items + samples->count;
         it++) {
        struct place_frequency *const sum =
            count > 0 && samples->items[count - 1].place == it->place ? &samples->items[count - 1]
                                                                      : NULL;
        if (!sum)
            samples->items[count++] = *it;
        else if (sum->copy != it->copy)
            *sum = (struct place_frequency){it->place, it->copy, sum->frequency + it->frequency,
                                            sum->has_samples || it->has_samples};
    }
    samples->count = count;
}

bool line_samples_read(const struct strings *paths, const struct strings *folders,
                       struct line_samples *samples, struct strings *warnings)
{
    struct builds builds = {0};
    for (size_t i = 0; i < folders->count; i++)
        binaries_add_folder(&builds.binaries, folders->items[i]);
    for (size_t i = 0; i < paths->count; i++)
        if (!add_file(&builds, paths->items[i], warnings))
            return false;
    *samples = (struct line_samples){0};
    for (struct sampled_build *it = builds.items; it < builds.items + builds.count; it++)
        if (it->offsets.count > 0 && !explain_unusable(it) &&
            !debug_places_add(&it->binary, &it->offsets, (uint64_t)(it - builds.items), samples))
            return false;
    sum_copies(samples);
    return true;
}

const struct place_frequency *line_samples_find(const struct line_samples *samples, uint64_t place)
{
    return samples->count > 0
               ? bsearch(&(const struct place_frequency){.place = place}, samples->items,
                         samples->count, sizeof *samples->items, by_place)
               : NULL;
}
