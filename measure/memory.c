#include "measure/memory.h"

static uint64_t run_for_peak(struct engine *engine, struct build *build,
                             const struct workloads *workloads)
{
    uint64_t peak_kb = 0;
    for (size_t i = 0; i < engine->request->runs.count; i++) {
        struct run run;
        if (!engine_fetch(engine, build) ||
            !workload_run(workloads, i, build->snapshot, SAMPLING_NONE, &run) || run.failure)
            return 0;
        const uint64_t own = side_measured(&run.side)->peak_kb;
        peak_kb = own > peak_kb ? own : peak_kb;
    }
    return peak_kb;
}

uint64_t engine_peak_kb(struct engine *engine, struct build *build)
{
    struct hash key = build->key;
    struct unpacker result;
    hash_add_string(&key, "peak");
    if (build->peak_kb > 0 || build->failure)
        return build->peak_kb;
    if (!checkpoint_lookup(&engine->checkpoint, key, &result)) {
        struct workloads measuring = engine->workloads;
        struct text text = {0};
        measuring.measures_peak = true;
        pack_number(&text, run_for_peak(engine, build, &measuring), 8);
        if (engine_has_stopped(engine) ||
            !checkpoint_store(&engine->checkpoint, key, &text, &result))
            return 0;
    }
    return build->peak_kb = unpack_number(&result, 8);
}

struct programs_memory engine_count_memory(struct engine *engine, struct build *build)
{
    struct workloads counting = engine->workloads;
    counting.memory_reports = session_path(&engine->session, "memory");
    run_for_peak(engine, build, &counting);
    return memory_counter_read(counting.memory_reports);
}
