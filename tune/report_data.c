#include "tune/report_data.h"

#include "base/arena.h"

#include <stdlib.h>

enum { MOST_HOTSPOTS = 30 };

static int hotter_first(const void *left, const void *right)
{
    const struct tune_hotspot *const a = left;
    const struct tune_hotspot *const b = right;
    return (a->share < b->share) - (a->share > b->share);
}

void report_data_add_hotspots(const struct tuner *tuner)
{
    const struct build *const plain = tuner->engine->builds[0];
    struct tune_result *const result = tuner->result;
    for (size_t i = 0; i < tuner->engine->program.function_count; i++) {
        const struct program_function *const function = &tuner->engine->program.functions[i];
        if (plain->samples[i] > 0)
            *ARENA_PUSH(result->hotspots, result->hotspot_count) =
                (struct tune_hotspot){program_unit_name(&tuner->engine->program, i), function->name,
                                      plain->samples[i] / plain->sample_total};
    }
    for (size_t i = 0; !result->functions_seen.counted && plain->sample_total > 0 &&
                       i < tuner->engine->program.function_count;
         i++) {
        result->functions_seen.all += plain->sizes[i] > 0;
        result->functions_seen.run += plain->samples[i] > 0;
    }
    if (result->hotspot_count > 0)
        qsort(result->hotspots, result->hotspot_count, sizeof *result->hotspots, hotter_first);
    if (result->hotspot_count > MOST_HOTSPOTS)
        result->hotspot_count = MOST_HOTSPOTS;
}

void report_data_add_functions(const struct tuner *tuner, const struct incumbent *incumbent)
{
    const struct search *const search = incumbent->functions;
    struct tune_result *const result = tuner->result;
    for (size_t i = 0; search && i < search->targets.count; i++) {
        const struct target *const target = &search->targets.items[i];
        const struct choices *const choices =
            incumbent->best->variant.functions[target->decided.items[0]];
        const bool whole = search->targets.whole;
        struct tune_function *const row = ARENA_PUSH(result->functions, result->function_count);
        *row = (struct tune_function){
            .unit = tuner->engine->program.units[target->unit].name,
            .name = whole ? "*" : tuner->engine->program.functions[target->decided.items[0]].name,
            .choices = choices,
            .share = whole ? 0 : target->search_state.share,
            .size_before = whole ? 0 : target_size(target, search->reference),
            .size_after = whole ? 0 : target_size(target, incumbent->best),
        };
        if (!whole && !tuner->engine->for_size)
            row->interval =
                ab_test_function_interval(&incumbent->by_function, target->decided.items[0]);
    }
}
