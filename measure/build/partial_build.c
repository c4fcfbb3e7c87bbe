#include "measure/build/partial_build.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/trial_protocol.h"
#include "cache/lto_log.h"
#include "predict/protocol/plugin_job.h"

bool partial_build_announce(const struct session *session, const struct program *program,
                            const struct variant *variant, struct hash *hot)
{
    const char *const path = session_path(session, TRIAL_HOT);
    *hot = (struct hash){0};
    if (!variant->hot)
        return directory_remove(path);
    *hot = hash_bytes(variant->hot, program->function_count * sizeof *variant->hot);
    struct text lines = {0};
    for (size_t i = 0; i < program->function_count; i++)
        if (variant->hot[i])
            plugin_job_hot(&lines, program->functions[i].name, variant->functions[i]);
    return file_publish(path, lines.data, lines.length);
}

const bool *partial_build_left_to_link(const struct session *session, const struct program *program,
                                       const struct variant *variant)
{
    const struct strings included = lto_log_included(session->folder);
    bool *const left = arena_alloc(program->unit_count, sizeof *left);
    for (size_t i = 0; i < program->unit_count; i++)
        left[i] =
            program->units[i].lto || (variant->files[i] && variant->files[i]->of[KNOB_LTO] &&
                                      strings_sorted_contain(&included, program->units[i].name));
    return left;
}
