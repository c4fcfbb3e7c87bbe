#include "ccwrap/decide/exclusions.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "ccwrap/job.h"
#include "extract/names.h"
#include "predict/protocol/plugin_job.h"
#include "predict/protocol/plugin_protocol.h"

#include <string.h>
#include <unistd.h>

enum { DISABLE_COMMENT_WITHIN = 4096 };

/* The project that a folder of included files belongs to, which need not be the unit's: a unity
 * build's source is in the build folder, and a subproject has settings of its own. */
struct folder {
    const char *path;
    struct project project;
    struct plan plan;
};

struct finder {
    const struct call *call;
    const struct unit_setup *setup;
    struct unit_analysis *analysis;
    const struct plan *plan; /* the unit's */
    struct folder *folders;
    size_t folder_count;
    struct strings excluded, allowed; /* files, as the compiler spells them */
    struct strings dependencies;
};

static bool has_disable_comment(const char *path)
{
    static const char request[] = "mlcc:disable";
    char top[DISABLE_COMMENT_WITHIN];
    const int fd = file_open_regular(path);
    if (fd < 0)
        return false;
    const ssize_t length = read(fd, top, sizeof top);
    close(fd);
    return length > 0 && memmem(top, (size_t)length, request, strlen(request));
}

/* Adds as dependencies all paths where a settings file or a plan would apply to the folder, so that
 * a new one invalidates the cache entry. In system folders, and in those above the unit's source,
 * only files that exist are added; the unit's key already covers the nearest one above the
 * source. */
static void add_project_dependencies(struct finder *finder, const char *folder)
{
    for (; !string_equal(folder, "/"); folder = path_directory(folder)) {
        const char *const names[] = {SETTINGS_FILE, PLAN_FILE};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            const char *const path = path_join(folder, names[i]);
            const bool unlikely = path_is_within(finder->setup->path, folder) ||
                                  string_matches(folder, "/usr /usr/include* /usr/lib*");
            if (!strings_contain(&finder->dependencies, path) &&
                (!unlikely || file_is_regular(path)))
                strings_add(&finder->dependencies, path);
        }
    }
}

static const struct folder *folder_of(struct finder *finder, const char *file)
{
    const char *const path = path_directory(file);
    for (size_t i = finder->folder_count; i-- > 0;)
        if (string_equal(finder->folders[i].path, path))
            return &finder->folders[i];
    struct folder *const folder = ARENA_PUSH(finder->folders, finder->folder_count);
    folder->path = path;
    project_find(path, &finder->call->settings, &folder->project);
    add_project_dependencies(finder, path);
    const char *const plan_path = folder->project.plan_path;
    if (plan_path && string_equal(plan_path, finder->setup->project.plan_path))
        folder->plan = *finder->plan;
    else if (plan_path && !plan_load(plan_path, &folder->plan))
        folder->plan = (struct plan){0};
    return folder;
}

static bool is_exclusion(const struct decision *entry)
{
    return !entry->tuned_for && entry->scope == SCOPE_FUNCTION &&
           choices_is_empty(&entry->choices) && !decision_is_catch_all(entry);
}

/* Whether another line of the plan gives flags to a function that the exclusion `entry` covers. The
 * more specific line wins. */
static bool is_overruled(const struct plan *plan, const struct decision *entry, const char *file)
{
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        if (!it->tuned_for && it->scope == SCOPE_FUNCTION && !choices_is_empty(&it->choices) &&
            !string_equal(it->function, "*") &&
            (string_equal(it->unit, file) || string_equal(it->unit, entry->unit)) &&
            (string_equal(entry->function, "*") || name_matches(it->function, entry->function)))
            return true;
    return false;
}

/* Adds the functions that the plan's lines for `file` exclude, and returns whether one of them
 * excludes all of its functions. `file` is the unit's own name if `own`. */
static bool add_plan_exclusions(const struct finder *finder, const struct plan *plan,
                                const char *file, bool own)
{
    const struct decision *const whole = plan_find_file(finder->plan, finder->setup->name);
    const char *const kind =
        whole && !whole->tuned_for ? PROTOCOL_EXCLUDE_FLAGS : PROTOCOL_EXCLUDE_FUNCTION;
    bool all = false;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        if (!is_exclusion(it) ||
            !(string_equal(it->unit, file) || (own && string_equal(it->unit, "*"))) ||
            (own && is_overruled(plan, it, file)))
            continue;
        if (string_equal(it->function, "*"))
            all = true;
        else
            plugin_job_exclude(&finder->analysis->exclusions, kind, it->function);
    }
    return all;
}

static bool is_excluded_by_project(struct finder *finder, const char *path)
{
    const struct folder *const folder = folder_of(finder, path);
    const struct project *const project = &folder->project;
    return add_plan_exclusions(finder, &folder->plan, path_relative(path, project->root), false) ||
           project_excludes(&finder->setup->project, path) || project_excludes(project, path) ||
           settings_is(&project->settings, SETTING_DISABLE, "true");
}

/* A file is excluded if any of its names is. */
static bool is_excluded(struct finder *finder, const char *spelling)
{
    const struct strings names = path_aliases(spelling);
    bool excluded = has_disable_comment(names.items[0]);
    for (size_t i = 0; i < names.count; i++)
        excluded |= is_excluded_by_project(finder, names.items[i]);
    return excluded;
}

static void classify_files(struct finder *finder)
{
    const struct source_unit *const code = &finder->analysis->code;
    strings_add(&finder->allowed, finder->setup->source);
    for (size_t i = 0; i < code->headers.count; i++) {
        const char *const header = code->headers.items[i];
        strings_add(is_excluded(finder, header) ? &finder->excluded : &finder->allowed, header);
    }
    for (const struct file_alias *it = code->aliases; it < code->aliases + code->alias_count;
         it++) {
        if (string_ends(it->name, "/")) /* the current folder, which GCC names for debuggers */
            continue;
        if ((it->file && strings_contain(&finder->excluded, it->file)) ||
            is_excluded(finder, it->name))
            strings_add(&finder->excluded, it->name);
        if (file_is_regular(it->name))
            strings_add(&finder->dependencies, it->name);
    }
}

bool exclusions_cover_source(const struct call *call, const struct project *project,
                             const char *source)
{
    const struct strings names = path_aliases(source);
    for (size_t i = 0; i < names.count; i++) {
        /* A link may lead out of the project whose settings exclude it. */
        struct project of_name = *project;
        if (i > 0)
            project_find(path_directory(names.items[i]), &call->settings, &of_name);
        if (project_excludes(project, names.items[i]) ||
            (i > 0 && project_excludes(&of_name, names.items[i])))
            return true;
    }
    return has_disable_comment(source);
}

/* The plan may name the unit by a path that goes through a link. */
static void add_exclusions_by_other_names(struct finder *finder)
{
    const struct strings names = path_aliases(finder->setup->source);
    for (size_t i = 1; i < names.count; i++) {
        const struct folder *const folder = folder_of(finder, names.items[i]);
        if (add_plan_exclusions(finder, &folder->plan,
                                path_relative(names.items[i], folder->project.root), false))
            plugin_job_exclude(&finder->analysis->exclusions, PROTOCOL_EXCLUDE_ALL, "");
    }
}

static void add_secret_functions(const struct unit_setup *setup, struct unit_analysis *analysis)
{
    const struct source_unit *const code = &analysis->code;
    const struct source_function *const all =
        setup->cplusplus ? code->definitions : code->functions;
    const size_t count = setup->cplusplus ? code->definition_count : code->count;
    for (size_t i = 0; setup->may_have_secrets && i < count; i++)
        if (all[i].secret_sign)
            plugin_job_exclude(&analysis->exclusions, PROTOCOL_EXCLUDE_SECRET, all[i].name);
}

void exclusions_find(const struct call *call, const struct unit_setup *setup,
                     struct unit_analysis *analysis, const struct plan *plan)
{
    struct finder finder = {.call = call, .setup = setup, .analysis = analysis, .plan = plan};
    struct text *const lines = &analysis->exclusions;
    classify_files(&finder);
    add_exclusions_by_other_names(&finder);
    add_secret_functions(setup, analysis);
    strings_extend(&analysis->dependencies, &finder.dependencies);
    struct strings names = {0};
    for (size_t i = 0; i < finder.excluded.count; i++) {
        strings_add(&names, path_base(finder.excluded.items[i]));
        plugin_job_exclude(lines, PROTOCOL_EXCLUDE_FILE, names.items[i]);
    }
    for (size_t i = 0; i < finder.allowed.count; i++) {
        const char *const file = finder.allowed.items[i];
        if (strings_contain(&names, path_base(file)) && !strings_contain(&finder.excluded, file))
            plugin_job_exclude(lines, PROTOCOL_EXCLUDE_BUT, file);
    }
    if (add_plan_exclusions(&finder, plan, setup->name, true) && call->command.lto &&
        call->toolchain.family == FAMILY_GCC)
        plugin_job_exclude(lines, PROTOCOL_EXCLUDE_ALL, "");
}

bool exclusions_may_arrive_by_lto(const struct call *call, const struct unit_setup *setup,
                                  const struct unit_analysis *analysis, const struct plan *plan)
{
    bool any =
        analysis->exclusions.length > 0 || settings_get(&setup->project.settings, SETTING_EXCLUDE);
    for (size_t i = 0; i < plan->count; i++)
        any |= is_exclusion(&plan->entries[i]);
    for (size_t i = 0; i < call->unit_count; i++)
        any |= call->units[i].setup.skipped == REASON_EXCLUDED;
    return any && call->command.lto;
}

bool exclusions_mark_for_lto(struct call *call)
{
    bool any = false;
    for (size_t i = 0; i < call->unit_count; i++) {
        if (call->units[i].setup.skipped == REASON_EXCLUDED && call->command.lto &&
            call->toolchain.plugin && call->toolchain.family == FAMILY_GCC) {
            plugin_job_exclude(&call->units[i].job.lines, PROTOCOL_EXCLUDE_ALL, "");
            any = true;
        }
    }
    return any;
}

bool exclusions_withdraw_file_decisions(struct call *call, const char *reason)
{
    for (size_t i = 0; i < call->unit_count; i++)
        if (call->units[i].result.cache_hit)
            return false;
    bool any = false;
    for (struct unit *it = call->units; it < call->units + call->unit_count; it++) {
        struct file_decision *const file = &it->analysis.file;
        if (choices_is_empty(&file->decision.choices))
            continue;
        any = true;
        file->decision = (struct decision){0};
        file->shared_profile = NULL;
        it->analysis.note =
            string_format("it gets no profile, LTO or inlining settings, because %s", reason);
        it->job = job_make(call, &it->setup, &it->analysis);
    }
    return any;
}
