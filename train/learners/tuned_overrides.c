#include "train/learners/tuned_overrides.h"

#include "base/arena.h"

#include <stdlib.h>

/* A run must be long enough to tell hot from cold. */
enum { LEAST_SAMPLES = 200 };

struct ranked_override {
    struct tuned_override tuned_override;
    double rank[3]; /* compared in order; of two with the same key, the higher is kept */
};

struct ranked_overrides {
    struct ranked_override *items;
    size_t count;
};

static int by_key_then_rank(const void *left, const void *right)
{
    const struct ranked_override *const a = left;
    const struct ranked_override *const b = right;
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

/* Overrides apply to builds without a plan, which have no profile and no LTO. So a tune that used
 * neither ranks highest, and after that the later tune. */
static void add_tuned(const struct tuned_record *tuned, struct hash checksum,
                      struct ranked_overrides *overrides)
{
    const char *const note = note_for(tuned);
    const char *const level = record_options_level(tuned->options);
    for (size_t i = 0; i < tuned->count; i++)
        if (tuned->functions[i].unit)
            ARENA_PUSH(overrides->items, overrides->count)->tuned_override.key =
                tuned_override_key(tuned->functions[i].unit, OVERRIDE_TUNED_FILE);
    for (const struct function_record *it = tuned->functions; it < tuned->functions + tuned->count;
         it++)
        *ARENA_PUSH(overrides->items, overrides->count) = (struct ranked_override){
            {tuned_override_key_for(tuned_override_key(it->name, it->hash), tuned->compiler,
                                    tuned->objective, level),
             (float)it->share * 1e-6F, it->choices, it->file_choices, note},
            {record_mode_is_plain(tuned->mode), (double)tuned->time,
             (double)(checksum.low >> 32) - (double)(it - tuned->functions) / (double)tuned->count},
        };
}

static void add_run(const struct run_record *run, struct ranked_overrides *overrides)
{
    for (const struct function_record *it = run->functions; it < run->functions + run->count;
         it++) {
        const double share = (double)it->samples / (double)run->samples;
        const bool is_file = string_equal(it->name, RECORD_WHOLE_FILE);
        if (!it->hash || (is_file && !it->unit))
            continue;
        *ARENA_PUSH(overrides->items, overrides->count) = (struct ranked_override){
            {.key = tuned_override_key(is_file ? it->unit : it->name, it->hash),
             .share = (float)share},
            {share}};
    }
}

struct tuned_overrides tuned_overrides_gather(const struct dataset *dataset)
{
    struct ranked_overrides overrides = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++) {
        if (it->kind == RECORD_TUNED)
            add_tuned(&it->tuned, it->checksum, &overrides);
        else if (it->kind == RECORD_RUN && string_equal(it->run.outcome, "ok") &&
                 it->run.samples >= LEAST_SAMPLES)
            add_run(&it->run, &overrides);
    }
    if (overrides.count > 0)
        qsort(overrides.items, overrides.count, sizeof *overrides.items, by_key_then_rank);
    struct tuned_override *const kept = arena_alloc(overrides.count, sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < overrides.count; i++)
        if (count == 0 || kept[count - 1].key != overrides.items[i].tuned_override.key)
            kept[count++] = overrides.items[i].tuned_override;
    return tuned_overrides_make(kept, count);
}
