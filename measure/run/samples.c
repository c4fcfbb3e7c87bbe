#include "measure/run/samples.h"

struct sample sample_locate(const struct mapping *mappings, size_t count, uint32_t pid,
                            uint64_t address)
{
    for (size_t i = count; i > 0; i--) {
        const struct mapping *const mapping = &mappings[i - 1];
        if (mapping->pid == pid && address - mapping->start < mapping->length)
            return (struct sample){mapping->file, address - mapping->start + mapping->offset};
    }
    return (struct sample){0};
}

const char *sampling_name(enum sampling sampling)
{
    static const char *const names[] = {"none", "timer", "perf_event_open", "perf_event_open"};
    return names[sampling];
}
