#include "train/learners/tuned_overrides.h"

#include "base/arena.h"

#include <stdlib.h>

/* A run must be long enough to tell hot from cold. */
enum { LEAST_SAMPLES = 200 };
static const double hot_share = 0.01;

struct claim {
    struct tuned_override tuned_override;
    double rank[3]; /* of two for one key, the higher is kept */
};

struct claims {
    struct claim *items;
    size_t count;
};

static int by_key_then_rank(const void *left, const void *right)
{
    const struct claim *const a = left;
    const struct claim *const b = right;
    int order = (a->tuned_override.key > b->tuned_override.key) -
                (a->tuned_override.key < b->tuned_override.key);
    for (size_t i = 0; !order && i < COUNT_OF(a->rank); i++)
        order = (a->rank[i] < b->rank[i]) - (a->rank[i] > b->rank[i]);
    return order;
}

static const char *note_for(const struct tuned_record *tuned)
{
    if (string_equal(tuned->objective, "size") || tuned->cpu_us == 0)
        return string_format("as a tune of %s left it", tuned->program);
    return string_format("as a tune of %s left it, whose speed-up was %.3f%s", tuned->program,
                         (double)tuned->base_cpu_us / (double)tuned->cpu_us,
                         record_mode_is_plain(tuned->mode) ? "" : " with a profile or LTO");
}

/* A build without a plan has no profile and no LTO, so what won without them suits it best. Then
 * the later tune is taken. */
static void add_tuned(const struct tuned_record *tuned, struct hash checksum, struct claims *claims)
{
    const char *const note = note_for(tuned);
    const char *const level = record_options_level(tuned->options);
    for (const struct function_record *it = tuned->functions; it < tuned->functions + tuned->count;
         it++)
        *ARENA_PUSH(claims->items, claims->count) = (struct claim){
            {tuned_override_key_for(tuned_override_key(it->name, it->hash), tuned->compiler,
                                    tuned->objective, level),
             (float)it->share * 1e-6F, it->choices, it->file_choices, note},
            {record_mode_is_plain(tuned->mode), (double)tuned->time,
             (double)(checksum.low >> 32) - (double)(it - tuned->functions) / (double)tuned->count},
        };
}

static void add_run(const struct run_record *run, struct claims *claims)
{
    for (const struct function_record *it = run->functions; it < run->functions + run->count;
         it++) {
        const double share = (double)it->samples / (double)run->samples;
        if (it->hash && share >= hot_share)
            *ARENA_PUSH(claims->items, claims->count) = (struct claim){
                {.key = tuned_override_key(it->name, it->hash), .share = (float)share}, {share}};
    }
}

struct tuned_overrides tuned_overrides_gather(const struct dataset *dataset)
{
    struct claims claims = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++) {
        if (it->kind == RECORD_TUNED)
            add_tuned(&it->tuned, it->checksum, &claims);
        else if (it->kind == RECORD_RUN && string_equal(it->run.outcome, "ok") &&
                 it->run.samples >= LEAST_SAMPLES)
            add_run(&it->run, &claims);
    }
    if (claims.count > 0)
        qsort(claims.items, claims.count, sizeof *claims.items, by_key_then_rank);
    struct tuned_override *const kept = arena_alloc(claims.count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < claims.count; i++)
        if (count == 0 || kept[count - 1].key != claims.items[i].tuned_override.key)
            kept[count++] = claims.items[i].tuned_override;
    return tuned_overrides_make(kept, count);
}
