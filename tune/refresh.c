#include "tune/refresh.h"

#include "base/error.h"
#include "base/files/file.h"
#include "predict/plan/name_filter.h"
#include "predict/plan/plan_fit.h"

#include <stdlib.h>

/* Its tuned line under any file's name, since it may have moved. `stale` is set if there are only
 * lines that no longer hold. */
static const struct decision *line_of(const struct plan *plan,
                                      const struct program_function *function, bool *stale)
{
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        if (!it->tuned_for || !string_equal(it->function, function->name))
            continue;
        for (const struct place *place = function->places;
             place < function->places + function->place_count; place++)
            if (decision_holds(it, place->hash,
                               place->sketch ? strtoull(place->sketch, NULL, 16) : 0))
                return it;
        *stale = true;
    }
    return NULL;
}

/* A C++ unit's filter has stems, which the compiler's names do not lead back to with certainty. So
 * such a function counts as measured if its unit has the same names as then. */
static bool was_measured(const struct plan *plan, const struct program *program,
                         const struct program_function *function)
{
    const struct program_unit *const unit = &program->units[function->places[0].unit];
    const char *const known = plan_known_functions(plan, unit->name);
    if (!known)
        return plan_find(plan, unit->name, "*") != NULL;
    return unit->cplusplus ? string_equal(known, name_filter_make(&unit->defined))
                           : name_filter_has(known, function->name);
}

bool refresh_read_plan(struct program *program, struct variant *variant)
{
    struct plan plan;
    const char *purpose = NULL;
    if (!file_is_regular(program->plan_path))
        return error_set("there is no '%s' to refresh; tune without --refresh", program->plan_path);
    if (!plan_load(program->plan_path, &plan))
        return false;
    if (plan_keep_what_fits(&plan, program->compiler, false, program->configurations.items[0],
                            &purpose) == FIT_NONE)
        return error_set("'%s' is for %s; tune without --refresh", program->plan_path, purpose);
    *variant = variant_copy(program, NULL);
    for (size_t i = 0; i < program->unit_count; i++) {
        const struct decision *const line = plan_find_file(&plan, program->units[i].name);
        if (line && line->tuned_for && program->units[i].live)
            variant->files[i] = choices_copy(&line->choices);
    }
    const struct decision *const link =
        plan_find_link(&plan, program->executables.count > 0 ? program->executables.items[0] : "*");
    if (link && link->tuned_for)
        variant->link = choices_with(&link->choices, KNOB_LTO, 0);
    for (size_t i = 0; i < program->function_count; i++) {
        struct program_function *const function = &program->functions[i];
        bool stale = false;
        const struct decision *const line =
            function->fixed ? NULL : line_of(&plan, function, &stale);
        variant->functions[i] = line ? choices_copy(&line->choices) : NULL;
        function->fixed |= line || (!stale && was_measured(&plan, program, function));
    }
    return true;
}
