#include "cli/link_coverage.h"

#include "base/files/build_folder.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/files/walk.h"
#include "cache/decisions/cache.h"
#include "measure/linked_units.h"

struct outputs {
    struct strings
        unknown; /* the programs and libraries that no link of mlcc's wrote as they are */
    struct strings never_linked; /* those of them that it has never written */
    struct strings hashes;       /* of the others */
    struct strings units;        /* that the others' links took for LTO, or left out of it */
};

/* The project's own folder, and those outside it that have its objects. */
static struct strings folders_of(const char *root, const struct latest_builds *builds)
{
    struct strings folders = {0};
    strings_add(&folders, root);
    for (const struct build_record *it = builds->items; it < builds->items + builds->count; it++) {
        bool is_known = !it->object;
        for (size_t i = 0; !is_known && i < folders.count; i++)
            is_known = path_is_within(it->object, folders.items[i]);
        struct build_folder build;
        if (!is_known)
            strings_add(&folders, build_folder_find(path_directory(it->object), &build)
                                      ? build.top
                                      : path_directory(it->object));
    }
    return folders;
}

static void add_output(struct cache *cache, const char *path, struct outputs *outputs,
                       struct strings *left_out)
{
    struct link_record link;
    struct hash contents;
    const bool was_linked = cache_find_link(cache, path, &link);
    if (!was_linked || !file_hash(path, &contents) ||
        !string_equal(hash_to_string(contents), link.output_hash)) {
        strings_add(&outputs->unknown, path);
        if (!was_linked)
            strings_add(&outputs->never_linked, path);
        return;
    }
    strings_add(&outputs->hashes, link.output_hash);
    for (const struct function_record *it = link.functions; it < link.functions + link.count;
         it++) {
        strings_add(&outputs->units, it->unit);
        if (it->note)
            strings_add(left_out, string_format("the link of %s left %s out of LTO: %s", link.unit,
                                                it->unit, it->note));
    }
}

/* After LTO, a program no longer names the sources that took part. */
static bool has_unit_without_lto(const char *path, const struct strings *sources,
                                 const struct outputs *outputs, const struct latest_builds *builds)
{
    for (const struct build_record *it = builds->items; it < builds->items + builds->count; it++)
        if (it->choices && it->choices->of[KNOB_LTO] && it->object &&
            file_change_time(it->object) <= file_change_time(path) &&
            !strings_sorted_contain(&outputs->units, it->unit) &&
            strings_contain(sources, path_base(it->source)))
            return true;
    return false;
}

/* A copy of a program, as installing makes, has the decision of its original. */
static bool was_bypassed(const char *path, const struct plan *plan, const char *root,
                         const struct outputs *outputs, const struct latest_builds *builds)
{
    struct strings sources;
    struct hash contents;
    if (!linked_units_sources(path, &sources) || !file_hash(path, &contents) ||
        strings_contain(&outputs->hashes, hash_to_string(contents)))
        return false;
    const struct decision *const line = plan_find_link(plan, path_relative(path, root));
    if (line && choices_is_empty(&line->choices))
        return false;
    const bool lacks_own_line = line && !string_equal(line->unit, "*") &&
                                outputs->hashes.count == 0 &&
                                strings_contain(&outputs->never_linked, path) && sources.count > 0;
    return lacks_own_line || has_unit_without_lto(path, &sources, outputs, builds);
}

static bool has_link_decisions(const struct plan *plan)
{
    bool any = false;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        any |= it->choices.of[KNOB_LTO] ||
               (it->scope == SCOPE_LINK && !choices_is_empty(&it->choices));
    return any;
}

struct link_coverage link_coverage_measure(const struct plan *plan, const char *root,
                                           const struct latest_builds *builds,
                                           const struct settings *settings)
{
    struct link_coverage coverage = {0};
    if (!has_link_decisions(plan))
        return coverage;
    for (const struct build_record *it = builds->items; it < builds->items + builds->count; it++) {
        const struct decision *const line = plan_find_file(plan, it->unit);
        if (line && line->choices.of[KNOB_LTO] && !(it->choices && it->choices->of[KNOB_LTO]) &&
            it->note)
            strings_add(&coverage.left_out,
                        string_format("%s lacks the plan's LTO: %s", it->unit, it->note));
    }
    const struct strings folders = folders_of(root, builds);
    struct outputs outputs = {0};
    struct cache cache = cache_of(settings, true);
    for (size_t i = 0; i < folders.count; i++) {
        const struct walk files =
            walk_folder(folders.items[i], NULL, WALK_VERSION_CONTROL " */CMakeFiles");
        for (const struct walk_entry *it = files.items; it < files.items + files.count; it++)
            if (S_ISREG(it->status.st_mode) && (it->status.st_mode & S_IXUSR))
                add_output(&cache, it->path, &outputs, &coverage.left_out);
    }
    cache_close(&cache);
    strings_sort_unique(&outputs.units);
    for (size_t i = 0; !coverage.bypassed && i < outputs.unknown.count; i++)
        if (was_bypassed(outputs.unknown.items[i], plan, root, &outputs, builds))
            coverage.bypassed = string_format(
                "the link of %s bypassed mlcc, so it lacks the plan's decision; make mlcc the "
                "compiler that links, or with CMake's launcher also set CMAKE_C_LINKER_LAUNCHER",
                path_relative(outputs.unknown.items[i], root));
    return coverage;
}
