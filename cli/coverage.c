#include "cli/coverage.h"

#include "base/arena.h"
#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cli/link_coverage.h"
#include "extract/names.h"
#include "predict/plan/plan.h"
#include "predict/profile_format/profile_table.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The profile's or the flags' part in the plan. Shares are weights until it is finished. */
struct tally {
    const char *part;
    double all, lost;
    struct stale_item *items;
    size_t count;
};

static void count_in(struct tally *tally, struct stale_item item, double weight, double kept)
{
    tally->all += weight;
    tally->lost += weight * (1 - kept);
    item.part = tally->part;
    item.share = weight * (1 - kept);
    if (item.share > 0)
        *ARENA_PUSH(tally->items, tally->count) = item;
}

static void add_tally(const struct tally *tally, struct coverage *coverage)
{
    for (size_t i = 0; i < tally->count; i++) {
        *ARENA_PUSH(coverage->stale, coverage->stale_count) = tally->items[i];
        coverage->stale[coverage->stale_count - 1].share /= tally->all;
    }
    const double covered = tally->all > 0 ? 1 - tally->lost / tally->all : 1;
    coverage->covered = covered < coverage->covered ? covered : coverage->covered;
}

static const struct build_record *build_of(const struct latest_builds *builds, const char *unit)
{
    for (size_t i = 0; i < builds->count; i++)
        if (string_equal(builds->items[i].unit, unit))
            return &builds->items[i];
    return NULL;
}

static bool uses_profile(const struct build_record *build)
{
    return build->choices && build->choices->of[KNOB_PROFILE];
}

static const char *why_without_profile(const struct build_record *build)
{
    return build && !uses_profile(build) && build->note
               ? build->note
               : "it was rewritten, removed or renamed, or is not built";
}

/* "ID:LOST" for the lines that the builds used, with three digits so that an id's best use sorts
 * first. */
static struct strings covered_items(const struct latest_builds *builds)
{
    struct strings all = {0};
    for (size_t i = 0; i < builds->count; i++) {
        struct covered_line *lines;
        const size_t count = latest_builds_covered(&builds->items[i], &lines);
        for (size_t j = 0; j < count; j++)
            strings_add(&all,
                        string_format("%016" PRIx64 ":%03u", lines[j].id, 100 - lines[j].percent));
    }
    strings_sort(&all);
    return all;
}

/* From 0 to 1, or -1 if no build has used the line. */
static double kept_of(const struct strings *covered, const struct profile_line *line)
{
    const char *const lost =
        strings_sorted_after(covered, string_format("%016" PRIx64 ":", profile_line_id(line)));
    return lost ? 1 - strtod(lost, NULL) / 100 : -1;
}

const char *coverage_readable_name(const char *symbol)
{
    char *const demangled = name_of_symbol(symbol);
    const char *const name = string_copy(demangled ? demangled : symbol);
    free(demangled);
    return name;
}

/* A merge of two branches keeps the lines of both, for every version of a function. */
static bool has_other_version_in_use(const struct profile_table *branches,
                                     const struct strings *covered, const struct profile_line *line)
{
    for (ptrdiff_t step = -1; step <= 1; step += 2)
        for (ptrdiff_t i = line - branches->lines + step;
             i >= 0 && i < (ptrdiff_t)branches->count &&
             string_equal(branches->lines[i].file, line->file) &&
             string_equal(branches->lines[i].symbol, line->symbol);
             i += step)
            if (kept_of(covered, &branches->lines[i]) >= 0)
                return true;
    return false;
}

/* A function weighs as much as the instructions that it ran. */
static struct tally tally_profile(const struct profile_table *branches,
                                  const struct latest_builds *builds)
{
    struct tally tally = {.part = "profile"};
    const struct strings covered = covered_items(builds);
    for (const struct profile_line *it = branches->lines; it < branches->lines + branches->count;
         it++) {
        const char *const file = string_unescape(string_copy(it->file));
        const double kept = kept_of(&covered, it);
        if (kept < 0 && has_other_version_in_use(branches, &covered, it))
            continue;
        const char *const why =
            kept < 0
                ? why_without_profile(build_of(builds, file))
                : string_format("it has changed, and %.0f%% of its counts still apply", 100 * kept);
        const double weight = strtod(it->data, NULL);
        count_in(&tally,
                 (struct stale_item){
                     .file = file, .function = coverage_readable_name(it->symbol), .why = why},
                 weight > 0 && weight < 1e30 ? weight : 0, kept < 0 ? 0 : kept);
    }
    return tally;
}

/* A profile of version 1 has no weights, so each file counts the same. */
static struct tally tally_files(const struct plan *plan, const struct latest_builds *builds)
{
    struct tally tally = {.part = "profile"};
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        const struct build_record *const build = build_of(builds, it->unit);
        if (it->choices.of[KNOB_PROFILE] && !string_equal(it->unit, "*"))
            count_in(&tally,
                     (struct stale_item){.file = it->unit, .why = why_without_profile(build)}, 1,
                     build && uses_profile(build));
    }
    return tally;
}

/* Why a tuned line is no longer applied, or NULL. Its function may have moved to another source. */
static const char *why_not_applied(const struct decision *line, const struct latest_builds *builds)
{
    const char *why = NULL;
    for (const struct build_record *it = builds->items; it < builds->items + builds->count; it++) {
        const struct function_record *const function =
            function_record_find(it->functions, it->count, line->function);
        const bool own = string_equal(it->unit, line->unit) || string_equal(line->unit, "*");
        if (function && function->tuned && (own || function->edited))
            return NULL;
        if (own && it->note && string_matches(it->note, "the?plan*ignored:*"))
            why = it->note;
        else if (own && function)
            why = function->stale ? "it has changed too much" : function->note;
    }
    return why ? why : "it was removed or renamed, or is not built";
}

/* In a plan without shares, each function that was not merely made small counts the same. */
static struct tally tally_flags(const struct plan *plan, const struct latest_builds *builds)
{
    struct tally tally = {.part = "flags"};
    bool has_shares = false;
    for (size_t i = 0; i < plan->count; i++)
        has_shares |= plan->entries[i].percent > 0;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        const double weight = has_shares ? it->percent : !it->choices.of[KNOB_SMALL];
        if (!it->tuned_for || it->scope != SCOPE_FUNCTION || decision_is_for_any_function(it) ||
            weight == 0)
            continue;
        const char *const why = why_not_applied(it, builds);
        count_in(&tally,
                 (struct stale_item){.file = it->unit, .function = it->function, .why = why},
                 weight, !why);
    }
    return tally;
}

/* Without a profile for this compiler, it is the first one's. */
static const char *stem_for(const char *plan_path, const char *compiler)
{
    const char *const own = compiler ? profile_stem(plan_path, compiler) : NULL;
    return own && file_is_regular(profile_file(own, PROFILE_COUNTS_FILE))
               ? own
               : string_format("%s/", profile_folder(plan_path));
}

const char *coverage_profile_trouble(const char *plan_path, const char *compiler)
{
    static const char *const names[] = {PROFILE_COUNTS_FILE, PROFILE_BRANCHES_FILE};
    const char *const stem = stem_for(plan_path, compiler);
    if (!file_is_regular(profile_file(stem, PROFILE_COUNTS_FILE)))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *const path = profile_file(stem, names[i]);
        const struct profile_table table = profile_table_load(stem, names[i]);
        if (!table.compiler)
            return string_format(file_is_regular(path)
                                     ? "%s is damaged, or not a profile that this mlcc reads"
                                     : "%s is missing",
                                 path);
        if (compiler && !string_equal(table.compiler, profile_compiler(compiler)))
            return string_format("%s is for %s, not for %s%s", path, table.compiler, compiler,
                                 family_of_compiler(table.compiler) == family_of_compiler(compiler)
                                     ? ", so only its counts of branches and calls apply"
                                     : "");
        if (table.damaged > 0)
            return string_format("%s has %zu damaged line%s", path, table.damaged,
                                 table.damaged > 1 ? "s" : "");
        if (i == 0 && profile_binary_is_damaged(stem, &table))
            return string_format("%s is missing or damaged",
                                 profile_file(stem, PROFILE_CLANG_FILE));
    }
    return NULL;
}

static const char *reason_against(const struct latest_builds *builds)
{
    if (builds->count == 0)
        return "nothing has been built through mlcc with the plan as it is now; build the project "
               "with mlcc and optimisation, and check again";
    if (builds->edited.count > 0)
        return string_format("%s has been edited since its last compile; build, and check again",
                             builds->edited.items[0]);
    size_t ignored = 0;
    for (const struct build_record *it = builds->items; it < builds->items + builds->count; it++) {
        if (string_equal(it->note, NOTE_COMPILER_CACHE) && uses_profile(it))
            return string_format("a compiler cache had the object of %s, so its counts are not "
                                 "known; build everything again with "
                                 "MLCC_RECACHE=1 CCACHE_DISABLE=1, and check again",
                                 it->unit);
        ignored += it->note && string_after(it->note, NOTE_PLAN_IGNORED);
    }
    return ignored == builds->count ? builds->items->note : NULL;
}

static int by_falling_share(const void *left, const void *right)
{
    const struct stale_item *const a = left;
    const struct stale_item *const b = right;
    return a->share != b->share ? (a->share < b->share) - (a->share > b->share)
                                : strcmp(a->file, b->file);
}

static bool wants_profile(const struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->entries[i].choices.of[KNOB_PROFILE])
            return true;
    return false;
}

struct coverage coverage_measure(const char *plan_path, const struct settings *settings)
{
    struct text text = {0};
    struct plan plan;
    if (!plan_path)
        return (struct coverage){
            .reason = "this project has no plan; make one with 'mlcc profile' or 'mlcc tune'"};
    if (!file_read(plan_path, &text) || !plan_parse(&text, plan_path, &plan))
        return (struct coverage){.reason = string_format("the plan is ignored: %s", error_last())};
    const struct latest_builds builds = latest_builds_find(settings, plan_path, &text);
    struct coverage coverage = {.covered = 1, .reason = reason_against(&builds)};
    const char *const folder = profile_folder(plan_path);
    const char *const compiler = builds.count > 0 ? builds.items->compiler : NULL;
    const struct profile_table branches =
        profile_table_load(stem_for(plan_path, compiler), PROFILE_BRANCHES_FILE);
    const char *const trouble = coverage_profile_trouble(plan_path, compiler);
    const struct tally profile =
        branches.compiler ? tally_profile(&branches, &builds) : tally_files(&plan, &builds);
    const struct tally flags = tally_flags(&plan, &builds);
    if (trouble)
        strings_add(&coverage.warnings, trouble);
    if (!coverage.reason && wants_profile(&plan) && profile.all == 0)
        coverage.reason = string_format(
            "%s; run 'mlcc profile' again",
            trouble ? trouble : string_format("the profile in %s is missing or empty", folder));
    if (coverage.reason) {
        coverage.covered = 0;
        return coverage;
    }
    const struct link_coverage links =
        link_coverage_measure(&plan, path_resolve(path_directory(plan_path)), &builds, settings);
    coverage.bypassed_link = links.bypassed;
    strings_extend(&coverage.warnings, &links.left_out);
    add_tally(&profile, &coverage);
    add_tally(&flags, &coverage);
    if (coverage.stale_count > 1)
        qsort(coverage.stale, coverage.stale_count, sizeof *coverage.stale, by_falling_share);
    return coverage;
}
