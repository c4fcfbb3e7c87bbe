#include "profile/profile_writer.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "predict/profile_format/profile_v1.h"
#include "profile/clang_counts.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A new profile has no binary file, and so removes that of an earlier one. */
static const char *const own_files[] = {PROFILE_CLANG_FILE, PROFILE_BRANCHES_FILE,
                                        PROFILE_MATH_FILE, PROFILE_COUNTS_FILE};
static const char own_patterns[] = PROFILE_ALL_COUNTS_FILES
    " *" PROFILE_BRANCHES_FILE " *" PROFILE_MATH_FILE " *" PROFILE_CLANG_FILE;

/* Many projects ignore these files everywhere, and a clone would then lack the profile. */
static const char ignore_file[] = ".gitignore", ignore_rule[] =
                                                    "!*.txt\n!*" PROFILE_GCC_SUFFIX
                                                    "\n!*" PROFILE_SHARED_SUFFIX "\nderived-*\n";

/* Each line stands alone, so a merge can keep those of both sides. */
static const char attributes_file[] = ".gitattributes", attributes_rule[] = "*.txt merge=union\n";

struct draft {
    const struct program *program;
    struct counted_functions *functions;
    struct profile_options options;
    struct strings files, symbols, symbols_run; /* of those functions; sorted */
    struct profile_table counts, branches;
    struct profile_table old_counts; /* empty unless they are from the same compiler */
    struct strings carried;          /* the symbols whose earlier counters are still in use */
};

const char *profile_draft_stem(const struct session *session)
{
    return string_format("%s/", profile_folder(session_path(session, PLAN_FILE)));
}

static void list_names(struct draft *draft)
{
    for (const struct counted_function *it = draft->functions->items;
         it < draft->functions->items + draft->functions->count; it++) {
        strings_add(&draft->files, it->key.file);
        strings_add(&draft->symbols, it->key.symbol);
        if (it->ran)
            strings_add(&draft->symbols_run, it->key.symbol);
    }
    strings_sort_unique(&draft->files);
    strings_sort_unique(&draft->symbols);
    strings_sort_unique(&draft->symbols_run);
}

/* Another program of the same project may have been profiled into the same plan. */
static bool is_for_another_build(const struct draft *draft, const struct profile_line *line)
{
    return line->file[0] != '/' && !strings_sorted_contain(&draft->files, line->file) &&
           !strings_sorted_contain(&draft->symbols, line->symbol) &&
           file_is_regular(
               path_join(draft->program->root, string_unescape(string_copy(line->file))));
}

/* The function that an earlier line is about, if it is unchanged. It may have moved. */
static struct counted_function *unchanged_function(const struct draft *draft,
                                                   const struct profile_line *line)
{
    struct counted_function *found = counted_find(draft->functions, line);
    const bool may_have_moved = !found && strings_sorted_contain(&draft->symbols, line->symbol);
    for (size_t i = 0; may_have_moved && !found && i < draft->functions->count; i++) {
        struct counted_function *const other = &draft->functions->items[i];
        found = string_equal(other->key.symbol, line->symbol) &&
                        string_equal(other->key.shape, line->shape)
                    ? other
                    : NULL;
    }
    return found;
}

static void take_old_line(struct draft *draft, const struct profile_line *line,
                          const struct profile_table *old_branches)
{
    struct counted_function *const function = unchanged_function(draft, line);
    const bool gcc = draft->program->family == FAMILY_GCC;
    const struct gcc_counters old =
        gcc && function ? gcc_counters_parse(line->data) : (struct gcc_counters){0};
    /* The earlier counts of an edited function serve until a run reaches it again. */
    const bool still_best = draft->options.add &&
                            strings_sorted_contain(&draft->symbols, line->symbol) &&
                            !strings_sorted_contain(&draft->symbols_run, line->symbol);
    if (function && draft->options.add) {
        gcc_counters_add(&function->counters, &old);
        function->ran |= strtoull(line->data, NULL, 10) > 0;
        strings_add(&draft->carried, line->symbol);
    } else if (function && gcc && gcc_counters_are_close(&old, &function->counters)) {
        function->counters = old; /* so that the line does not change */
    } else if (!function && (still_best || is_for_another_build(draft, line))) {
        const struct profile_line *const branches = profile_table_find(old_branches, line);
        *ARENA_PUSH(draft->counts.lines, draft->counts.count) = *line;
        if (branches)
            *ARENA_PUSH(draft->branches.lines, draft->branches.count) = *branches;
        strings_add(&draft->carried, line->symbol);
    }
}

static void take_old_profile(struct draft *draft)
{
    const char *const stem = profile_stem(draft->program->plan_path, draft->program->compiler);
    const struct profile_table counts = profile_table_load(stem, PROFILE_COUNTS_FILE);
    const struct profile_table branches = profile_table_load(stem, PROFILE_BRANCHES_FILE);
    if (!string_equal(counts.compiler, draft->counts.compiler) ||
        profile_binary_is_damaged(stem, &counts))
        return;
    draft->old_counts = counts;
    for (const struct profile_line *it = counts.lines; it < counts.lines + counts.count; it++)
        if (!string_equal(it->file, PROFILE_CLANG_FILE))
            take_old_line(draft, it, &branches);
    strings_sort_unique(&draft->carried);
}

/* A function that never ran needs a line if another of its name did, or it would get those counts.
 */
static void add_new_lines(struct draft *draft)
{
    const bool gcc = draft->program->family == FAMILY_GCC;
    for (const struct counted_function *it = draft->functions->items;
         it < draft->functions->items + draft->functions->count; it++) {
        if (!it->ran &&
            !(draft->options.mark_unrun && (!gcc || it->counters.of[GCC_ARCS].count > 0)) &&
            !strings_sorted_contain(&draft->symbols_run, it->key.symbol))
            continue;
        struct profile_line *const line = ARENA_PUSH(draft->counts.lines, draft->counts.count);
        *line = it->key;
        line->data = gcc ? gcc_counters_format(&it->counters) : string_format("%d", it->ran);
        if (!it->inferred.branches)
            continue;
        line->data = it->inferred.counts;
        *ARENA_PUSH(draft->branches.lines, draft->branches.count) =
            (struct profile_line){line->file, line->symbol, line->shape, it->inferred.branches, ""};
    }
}

static bool add_clang_counters(const struct session *session, struct draft *draft)
{
    const char *const raw = session_path(session, TRIAL_RAW_COUNTS);
    return clang_counts_carry(draft->program, &draft->old_counts, &draft->carried, raw) &&
           clang_counts_fill_in(draft->program, raw, !draft->options.mark_unrun, &draft->old_counts,
                                &draft->counts);
}

bool profile_draft(const struct session *session, const struct program *program,
                   struct counted_functions *functions, struct profile_options options)
{
    const char *const stem = profile_draft_stem(session);
    const char *const folder = profile_folder(session_path(session, PLAN_FILE));
    struct draft draft = {.program = program, .functions = functions, .options = options};
    draft.counts.compiler = draft.branches.compiler = profile_compiler(program->compiler);
    list_names(&draft);
    take_old_profile(&draft);
    list_names(&draft); /* more functions count as run now */
    add_new_lines(&draft);
    return directory_remove(folder) && directory_make(folder) &&
           (program->family == FAMILY_GCC || options.is_from_samples ||
            add_clang_counters(session, &draft)) &&
           profile_table_save(&draft.branches, stem, PROFILE_BRANCHES_FILE) &&
           profile_table_save(&draft.counts, stem, PROFILE_COUNTS_FILE);
}

static bool save_math_checks(const struct session *session, const char *stem)
{
    struct text log = {0};
    if (!file_read(session_path(session, PROFILE_MATH_FILE), &log))
        return true;
    struct strings lines = strings_split(text_string(&log), "\n");
    strings_sort_unique(&lines);
    const char *const text = string_format("%s\n", strings_join(&lines, "\n"));
    return file_publish(profile_file(stem, PROFILE_MATH_FILE), text, strlen(text));
}

bool profile_add_branches(const struct session *session, const char *stem)
{
    struct text log = {0};
    file_read(session_path(session, TRIAL_BRANCHES), &log);
    struct strings reported = strings_split(text_string(&log), "\n");
    strings_sort_unique(&reported);
    const struct profile_table counts = profile_table_load(stem, PROFILE_COUNTS_FILE);
    const struct profile_table old = profile_table_load(stem, PROFILE_BRANCHES_FILE);
    struct profile_table branches = {.compiler = counts.compiler};
    for (const struct profile_line *it = counts.lines; it < counts.lines + counts.count; it++) {
        const struct profile_line *const kept = profile_table_find(&old, it);
        struct profile_line line = *it;
        line.data = kept ? kept->data
                         : strings_sorted_after(
                               &reported, string_format("%016" PRIx64 "\t", profile_line_id(it)));
        if (line.data)
            *ARENA_PUSH(branches.lines, branches.count) = line;
    }
    return !counts.compiler || (profile_table_save(&branches, stem, PROFILE_BRANCHES_FILE) &&
                                save_math_checks(session, stem));
}

bool profile_install(const struct session *session, const struct program *program)
{
    const char *const to = profile_folder(program->plan_path);
    bool done =
        directory_make_shared(to) &&
        file_publish(path_join(to, ignore_file), ignore_rule, sizeof ignore_rule - 1) &&
        file_publish(path_join(to, attributes_file), attributes_rule, sizeof attributes_rule - 1);
    const char *const stem = profile_stem(program->plan_path, program->compiler);
    for (size_t i = 0; done && i < COUNT_OF(own_files); i++) {
        const char *const from = profile_file(profile_draft_stem(session), own_files[i]);
        struct text contents = {0};
        done = file_is_regular(from)
                   ? file_read(from, &contents) && file_publish(profile_file(stem, own_files[i]),
                                                                contents.data, contents.length)
                   : directory_remove(profile_file(stem, own_files[i]));
    }
    return done;
}

/* The files of version 1 for the plan's sources that this build does not compile. */
static struct strings needed_of_version_1(const struct program *program, const struct plan *plan,
                                          const struct strings *names, bool replaced)
{
    const char *const folder = profile_folder(program->plan_path);
    struct strings needed = {0};
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        const bool renewed =
            replaced && it->tuned_for &&
            program_find_unit(program, path_absolute(path_join(program->root, it->unit)));
        for (size_t i = 0; it->choices.of[KNOB_PROFILE] && !renewed && i < names->count; i++) {
            if (!profile_is_of(names->items[i], it->unit))
                continue;
            const char *const shared = profile_shared_name(path_join(folder, names->items[i]));
            if (shared)
                strings_add(&needed, shared);
            strings_add(&needed, names->items[i]);
        }
    }
    return needed;
}

void profile_remove_unused(const struct program *program, const struct plan *plan)
{
    const char *const folder = profile_folder(program->plan_path);
    struct strings names = {0};
    directory_list(folder, &names);
    const struct strings needed =
        needed_of_version_1(program, plan, &names, strings_contain(&names, PROFILE_COUNTS_FILE));
    bool profiled = false;
    for (size_t i = 0; i < plan->count; i++)
        profiled |= plan->entries[i].choices.of[KNOB_PROFILE];
    size_t kept = 0;
    for (size_t i = 0; i < names.count; i++) {
        const bool keep = string_matches(names.items[i], own_patterns)
                              ? profiled
                              : strings_contain(&needed, names.items[i]) ||
                                    !string_matches(names.items[i],
                                                    "*" PROFILE_GCC_SUFFIX " *" PROFILE_CLANG_SUFFIX
                                                    " *" PROFILE_SHARED_SUFFIX);
        if (!keep)
            unlink(path_join(folder, names.items[i]));
        kept += keep && !string_equal(names.items[i], ignore_file) &&
                !string_equal(names.items[i], attributes_file);
    }
    if (names.count > 0 && kept == 0)
        directory_remove(folder);
}
