#include "ccwrap/link/link_decision.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"

struct link_decision link_decide(const struct call *call, const char *output)
{
    struct link_decision decided = {.output = path_absolute(output),
                                    .decision = {.scope = SCOPE_LINK, .origin = ORIGIN_PLAN},
                                    .note = "the plan has its sources compiled for LTO"};
    struct project project;
    struct plan plan;
    project_find_for_build(path_directory(decided.output), &call->settings, &project);
    decided.decision.unit = path_relative(decided.output, project.root);
    decided.decision.choices.of[KNOB_LTO] = 1;
    const struct decision *const line = project.plan_path && plan_load(project.plan_path, &plan)
                                            ? plan_find_link(&plan, decided.decision.unit)
                                            : NULL;
    if (line) {
        decided.decision.choices = line->choices;
        decided.note = choices_is_empty(&line->choices) ? "the plan leaves it alone"
                                                        : "the plan has a line for it";
    }
    return decided;
}

void link_record_result(struct call *call, const struct link_decision *decided,
                        const struct link_inputs *inputs, bool done)
{
    const struct choices *const wanted = choices_copy(&decided->decision.choices);
    struct hash contents = {0};
    file_hash(decided->output, &contents);
    struct link_record record = {
        .id = decided->output,
        .unit = decided->decision.unit,
        .output = decided->output,
        .output_hash = hash_to_string(contents),
        .compiler = call->toolchain.name,
        .choices = done ? wanted : NULL,
        .origin = done || !wanted ? decided->decision.origin : ORIGIN_NONE,
        .note = done || !wanted ? decided->note
                                : "it could not be linked with LTO, so the plain link was kept",
    };
    for (const struct link_input *it = inputs->items; it < inputs->items + inputs->count; it++)
        if (it->has_ir)
            *ARENA_PUSH(record.functions, record.count) = (struct function_record){
                .unit = it->ir.unit, .name = RECORD_WHOLE_FILE, .note = it->left_out};
    cache_note_link(&call->cache, &record);
}
