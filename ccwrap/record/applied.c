#include "ccwrap/record/applied.h"

#include "base/arena.h"
#include "ccwrap/decide/function_table.h"
#include "ccwrap/decide/inlining.h"
#include "ccwrap/decide/networks.h"
#include "ccwrap/unit_cache.h"
#include "predict/protocol/plugin_protocol.h"

static struct plugin_report report_for_unit(const struct call *call, const struct unit_setup *setup,
                                            const struct plugin_report *whole)
{
    struct plugin_report part = {0};
    for (size_t i = 0; i < whole->count; i++)
        if (call->unit_count == 1 || string_equal(whole->entries[i].unit, setup->source))
            *ARENA_PUSH(part.entries, part.count) = whole->entries[i];
    return part;
}

/* What the plugin said of a function and its clones. */
struct clone_summary {
    const struct plugin_entry *entry; /* one with a decision, if any has */
    size_t clones;
    uint64_t frame_size; /* the largest */
    bool differ;
};

static bool applied_the_same(const struct plugin_entry *a, const struct plugin_entry *b)
{
    return a->applied && b->applied ? choices_equal(a->applied, b->applied)
                                    : a->applied == b->applied;
}

static void take_clone_summary(struct function_record *function,
                               const struct clone_summary *summary)
{
    const struct plugin_entry *const entry = summary->entry;
    function->frame_size = summary->frame_size;
    if (!entry) {
        function_withdraw(function, ORIGIN_NONE, NOTE_NO_CODE);
        return;
    }
    if (entry->applied && !function->choices)
        function->origin = ORIGIN_PLAN; /* from the plan's line for all functions */
    if ((summary->clones == 1 && *entry->trace) || string_after(entry->trace, PROTOCOL_NEST_TRACE))
        function->trace = entry->trace;
    if (entry->applied) {
        function->choices = entry->applied;
        if (*entry->note)
            function->note =
                string_format("part of its decision is withheld, because %s", entry->note);
    } else if (string_after(entry->note, PROTOCOL_USER_NOTE)) {
        function_withdraw(function, ORIGIN_USER, entry->note);
    } else if (*entry->note) {
        function_withdraw(function, ORIGIN_NONE, entry->note);
    } else {
        function_withdraw(
            function, ORIGIN_NONE,
            function->evolved
                ? "the network chose the stock order"
                : "its options are unsafe for it, already set, or have no effect on it");
    }
}

static void take_withheld_inlining(const struct call *call, struct unit *unit,
                                   const struct plugin_report *report)
{
    const size_t index =
        call->unit_count == 1 ? 0 : strings_index(&report->withheld_units, unit->setup.source);
    if (index < report->withheld_reasons.count)
        inlining_withdraw(&unit->analysis, report->withheld_reasons.items[index]);
}

/* Replaces the decisions that were asked for by what the plugin says that it applied. */
static void take_report(struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis, const struct plugin_report *report)
{
    if (!analysis->probe.ran)
        function_table_from_report(setup, analysis, report, &(const struct strings){0});
    if (analysis->asks)
        function_table_add_asked(setup, analysis);
    struct clone_summary *const all = arena_alloc(analysis->code.count, sizeof *all);
    for (const struct plugin_entry *it = report->entries; it < report->entries + report->count;
         it++) {
        const struct function_record *const function = function_table_find(analysis, it->name);
        if (!function || !it->compiled)
            continue;
        struct clone_summary *const summary = &all[function - analysis->functions];
        summary->differ |= summary->clones++ > 0 && !applied_the_same(summary->entry, it);
        if (it->frame_size > summary->frame_size)
            summary->frame_size = it->frame_size;
        if (!summary->entry || it->applied)
            summary->entry = it;
    }
    for (size_t i = 0; i < analysis->code.count; i++) {
        struct function_record *const function = &analysis->functions[i];
        const bool by_model = origin_is_default(function->origin);
        const bool network_chose_order = networks_choose_order(function->choices) && all[i].entry &&
                                         !*all[i].entry->note &&
                                         !networks_choose_order(all[i].entry->applied);
        function->evolved |= network_chose_order;
        take_clone_summary(function, &all[i]);
        /* Cache the order that the network chose, so that later compiles replay it without the
         * network until the function changes. */
        if (network_chose_order && by_model && !all[i].differ)
            function_cache_store(call, setup, analysis, function);
    }
}

void applied_take_outcome(struct call *call, struct unit *unit, const struct outcome *outcome)
{
    if (unit->result.failed) {
        unit->analysis.note = call->detail;
        unit->analysis.file.decision = (struct decision){0};
        for (size_t i = 0; i < unit->analysis.code.count; i++)
            function_withdraw(&unit->analysis.functions[i], ORIGIN_NONE,
                              "the compile with decisions failed, so the plain one was used");
    } else if (outcome->report.units > 0) {
        const struct plugin_report report = report_for_unit(call, &unit->setup, &outcome->report);
        take_report(call, &unit->setup, &unit->analysis, &report);
        take_withheld_inlining(call, unit, &outcome->report);
    } else if (unit->job.asks || file_decision_has(&unit->job.file, KNOB_PROFILE)) {
        unit->analysis.note = NOTE_COMPILER_CACHE;
    }
    for (size_t i = 0; i < unit->analysis.code.count; i++)
        unit->result.changed += unit->analysis.functions[i].choices != NULL;
}
