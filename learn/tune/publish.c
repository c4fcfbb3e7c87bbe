#include "learn/tune/publish.h"

#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "learn/tune/training.h"
#include "predict/profile.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Many projects ignore these files everywhere, and a clone would then lack the profile. */
static const char ignore_file[] = ".gitignore",
                  ignore_rule[] = "!*" PROFILE_GCC_SUFFIX "\n!*" PROFILE_SHARED_SUFFIX "\n";

/* The files in a folder that a plan's lines need. */
static struct strings profiles_of(const char *folder, const struct plan *plan)
{
    struct strings names = {0};
    struct strings wanted = {0};
    directory_list(folder, &names);
    for (const struct plan_entry *it = plan->entries; it < plan->entries + plan->count; it++) {
        for (size_t i = 0; !*it->function && it->decision.of[FILE_KNOB_PROFILE] && i < names.count;
             i++) {
            if (!profile_is_of(names.items[i], it->unit))
                continue;
            const char *const shared = profile_shared_name(path_join(folder, names.items[i]));
            if (shared && !strings_contain(&wanted, shared))
                strings_add(&wanted, shared);
            strings_add(&wanted, names.items[i]);
        }
    }
    return wanted;
}

static bool add_profiles(const char *from, const char *to, const struct strings *names)
{
    if (names->count == 0)
        return true;
    bool done = (mkdir(to, 0777) == 0 || errno == EEXIST || error_from_errno("create", to)) &&
                file_publish(path_join(to, ignore_file), ignore_rule, sizeof ignore_rule - 1);
    for (size_t i = 0; done && i < names->count; i++) {
        struct text contents = {0};
        done = file_read(path_join(from, names->items[i]), &contents) &&
               file_publish(path_join(to, names->items[i]), contents.data, contents.length);
    }
    return done;
}

/* Those of a file whose line the user has pinned stay. */
static void remove_other_profiles(const char *folder, const struct strings *wanted,
                                  const struct plan *pins)
{
    struct strings names = {0};
    const struct strings pinned = profiles_of(folder, pins);
    size_t kept = 0;
    directory_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const bool keep =
            strings_contain(wanted, names.items[i]) || strings_contain(&pinned, names.items[i]) ||
            !string_matches(names.items[i], "*" PROFILE_GCC_SUFFIX " *" PROFILE_CLANG_SUFFIX
                                            " *" PROFILE_SHARED_SUFFIX);
        if (!keep)
            unlink(path_join(folder, names.items[i]));
        kept += keep && !string_equal(names.items[i], ignore_file);
    }
    if (names.count > 0 && kept == 0)
        directory_remove(folder);
}

/* A date in the program can move its data, and so change the code's bytes but not their number. */
static bool tree_matches(const struct lab *lab, const struct build *best)
{
    uint64_t size = 0;
    for (size_t i = 0; i < lab->products.linked; i++) {
        struct object object;
        if (lab->used[i] && object_read_path(lab->products.paths.items[i], false, &object))
            size += object.text_size;
    }
    return size == best->size;
}

bool publish(struct lab *lab, const struct build *best)
{
    const struct program *const program = &lab->program;
    const char *const folder = profile_folder(program->plan_path);
    struct plan plan = candidate_plan(program, &best->candidate);
    const struct strings profiles = profiles_of(training_folder(lab), &plan);
    if (!products_outdate_on_return(&lab->session) ||
        !add_profiles(training_folder(lab), folder, &profiles) ||
        !plan_save(&plan, program->plan_path))
        return false;
    remove_other_profiles(folder, &profiles, &program->pins);
    lab->result->builds++;
    if (lab_build_in_tree(lab, &best->candidate, BUILD_FINAL) != BUILD_DONE)
        return error_set("'%s' is written, but the tree could not be built with it: %s",
                         program->plan_path, error_last());
    if (!tree_matches(lab, best))
        strings_add(&lab->result->warnings,
                    "the last build's code differs from the code that was measured; look for "
                    "another plan further down the tree, or a build step that is not reproducible");
    products_release(&lab->session);
    return true;
}
