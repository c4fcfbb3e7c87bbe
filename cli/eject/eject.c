/* mlcc eject: writes what a stock compiler can use of the plan. */
#include "base/arena.h"
#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/compile_log.h"
#include "cli/cli.h"
#include "cli/eject/stock_profile.h"
#include "cli/link_coverage.h"

#include <stdlib.h>
#include <string.h>

static const char first_line[] = "# Written by mlcc eject.";

/* The options that a stock compiler has for a knob of a file or link, or NULL. */
static const char *stock_options(const struct ejection *ejection, size_t knob, const char *option)
{
    const bool is_gcc = ejection->family == FAMILY_GCC;
    switch (knob) {
    case KNOB_PROFILE:
        return "";
    case KNOB_LTO:
        return is_gcc ? "-flto=auto -ffat-lto-objects" : "-flto";
    case KNOB_TRIM:
        return "-ffunction-sections -fdata-sections -Wl,--gc-sections";
    case KNOB_BIND_LOCAL:
        return "-fno-semantic-interposition";
    case KNOB_ARCH:
        return string_format("%s -mno-fma", option);
    case KNOB_INLINE_THRESHOLD:
        return string_format("-mllvm -%s", string_after(option, "-f"));
    case KNOB_BRANCH_PADDING:
        return is_gcc ? string_format("-Wa,%s", option) : option;
    default:
        return knob_has(knob, KNOB_NEEDS_CONSENT) || knob_has(knob, KNOB_PLUGIN_ONLY) ? NULL
                                                                                      : option;
    }
}

/* One response file serves all sources, so it has what the plan says for all of them. */
static struct choices common_choices(struct ejection *ejection)
{
    const struct decision *const for_files = plan_find_file(&ejection->plan, "*");
    struct choices common = for_files ? for_files->choices : (struct choices){0};
    size_t particular = 0;
    struct choices for_memory = {0};
    for (const struct decision *it = ejection->plan.entries;
         it < ejection->plan.entries + ejection->plan.count; it++) {
        const struct choices memory = choices_with_trait(&it->choices, KNOB_CHANGES_MEMORY);
        choices_merge(&for_memory, &memory);
        if (it->scope == SCOPE_FILE && it->choices.of[KNOB_PROFILE])
            common.of[KNOB_PROFILE] = 1;
        particular += it->scope != SCOPE_LINK && it != for_files && !choices_is_empty(&it->choices);
    }
    choices_merge(&common, &for_memory);
    choices_keep_for(&common, ejection->family);
    if (particular > 0)
        strings_add(
            &ejection->lost,
            string_format("the plan's %zu lines for single files and functions", particular));
    const struct link_coverage links = link_coverage_measure(&ejection->plan, ejection->root,
                                                             &ejection->builds, ejection->settings);
    if (common.of[KNOB_LTO] && links.left_out.count > 0) {
        common.of[KNOB_LTO] = 0;
        strings_add(
            &ejection->lost,
            string_format("LTO, which one set of flags cannot withhold from a single source: %s",
                          links.left_out.items[0]));
    }
    return common;
}

static void add_choices(struct ejection *ejection, const struct choices *choices)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        const char *const option = choices_option(choices, knob);
        const char *const stock = option ? stock_options(ejection, knob, option) : "";
        const struct strings words = strings_split(stock ? stock : "", " ");
        strings_extend(&ejection->flags, &words);
        if (!stock)
            strings_add(&ejection->lost, string_format("%s, which no stock compiler has", option));
    }
}

/* How the latest build's compiles get to the folder, and those of a configure script at the root.
 * Relative paths hold in any checkout. */
static struct strings paths_to_folder(const struct ejection *ejection)
{
    struct strings sources = {0};
    for (size_t i = 0; i < ejection->builds.count; i++)
        strings_add(&sources, ejection->builds.items[i].source);
    const char **const latest = arena_alloc(sources.count, sizeof *latest);
    struct compile_entry *entries;
    const size_t count = compile_log_read(ejection->settings, &entries);
    for (const struct compile_entry *it = entries; it < entries + count; it++)
        if (strings_sorted_contain(&sources, it->source))
            latest[strings_sorted_index(&sources, it->source)] = it->directory;
    struct strings paths = {0};
    for (size_t i = 0; i <= sources.count; i++) {
        const char *const directory = i < sources.count && latest[i] ? latest[i] : ejection->root;
        const bool is_inside = path_is_within(directory, ejection->root) &&
                               path_is_within(ejection->folder, ejection->root);
        const char *const path =
            is_inside ? path_relative(ejection->folder, directory) : ejection->folder;
        strings_add(&paths, *path ? path : ".");
    }
    strings_sort_unique(&paths);
    return paths;
}

static void add_flag_line(struct text *text, const char *flag)
{
    for (; *flag; flag++)
        text_format(text, "%s%c", strchr(" \t\n'\"\\", *flag) ? "\\" : "", *flag);
    text_add(text, "\n");
}

static struct strings flags_for_path(const struct ejection *ejection, const char *path)
{
    struct strings paths = {0};
    strings_add(&paths, path);
    return ejection->has_profile ? stock_profile_path_flags(ejection->family, &paths)
                                 : (struct strings){0};
}

static struct text response_file(struct ejection *ejection)
{
    const struct strings paths = paths_to_folder(ejection);
    struct strings flags = ejection->has_profile
                               ? stock_profile_path_flags(ejection->family, &paths)
                               : (struct strings){0};
    if (ejection->has_profile && (flags.count == 0 || strings_contain(&paths, ejection->folder)))
        strings_add(&ejection->lost,
                    "the profile if the folder moves, until you change its path in 'flags'");
    if (flags.count == 0)
        flags = flags_for_path(ejection, ejection->folder);
    strings_extend(&flags, &ejection->flags);
    struct text text = {0};
    for (size_t i = 0; i < flags.count; i++)
        add_flag_line(&text, flags.items[i]);
    return text;
}

static struct text cmake_include(const struct ejection *ejection)
{
    struct text text = {0};
    text_format(&text, "%s Include it after project(), and before the targets.\nset(mlcc_flags\n",
                first_line);
    const struct strings with_path = flags_for_path(ejection, "${CMAKE_CURRENT_LIST_DIR}");
    for (size_t i = 0; i < with_path.count; i++)
        text_format(&text, "  \"%s\"\n", with_path.items[i]);
    const char *const id = ejection->family == FAMILY_GCC ? "GNU" : "Clang";
    text_format(&text,
                "  \"SHELL:%s\")\n"
                "if(CMAKE_C_COMPILER_ID STREQUAL \"%s\" OR CMAKE_CXX_COMPILER_ID STREQUAL \"%s\")\n"
                "  add_compile_options(\"$<$<COMPILE_LANGUAGE:C,CXX>:${mlcc_flags}>\")\n"
                "  add_link_options(${mlcc_flags})\n"
                "endif()\n",
                strings_join(&ejection->flags, " "), id, id);
    return text;
}

static bool publish(struct ejection *ejection, const char *name, struct text text)
{
    strings_add(&ejection->files, path_join(ejection->folder, name));
    return file_publish(path_join(ejection->folder, name), text_string(&text), text.length);
}

/* A file called "flags" may be the user's own, unless an earlier eject wrote it. */
static void check_folder(const char *folder)
{
    struct text include = {0};
    const bool is_ours = file_read(path_join(folder, "mlcc.cmake"), &include) &&
                         string_after(text_string(&include), first_line);
    if (!is_ours && (include.data || file_change_time(path_join(folder, "flags")) > 0))
        cli_fail(EXIT_FAILURE,
                 "'%s' has a file 'flags' or 'mlcc.cmake' that mlcc did not write; choose another "
                 "folder",
                 printable(folder));
}

static const char *latest_compiler(const struct latest_builds *builds)
{
    const struct build_record *latest = builds->items;
    for (const struct build_record *it = builds->items; it < builds->items + builds->count; it++)
        if (it->object &&
            (!latest->object || file_change_time(it->object) > file_change_time(latest->object)))
            latest = it;
    return latest->compiler;
}

static void print(const struct cli *cli, const struct ejection *ejection)
{
    if (cli_value(cli, "json")) {
        json_print(json_pack("{sososo}", "compiler", json_text(ejection->compiler), "files",
                             json_texts(&ejection->files), "lost", json_texts(&ejection->lost)));
        return;
    }
    const char *const folder = printable(ejection->folder);
    printf("For %s without mlcc, add @%s/flags to the flags of compiles and links.\n"
           "With CMake, include %s/mlcc.cmake.\n\nSuch a build loses:\n",
           printable(ejection->compiler), folder, folder);
    for (size_t i = 0; i < ejection->lost.count; i++)
        printf("  - %s\n", printable(ejection->lost.items[i]));
}

static int run(const struct cli *cli)
{
    const struct project project = cli_project_of_build(cli);
    struct ejection ejection = {.plan_path = project.plan_path, .settings = &project.settings};
    struct text plan_text = {0};
    if (!project.plan_path)
        cli_fail(EXIT_FAILURE, "there is no mlcc.plan here or above; 'mlcc profile' makes one");
    if (!file_read(project.plan_path, &plan_text) ||
        !plan_parse(&plan_text, project.plan_path, &ejection.plan))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    ejection.root = path_resolve(path_directory(project.plan_path));
    ejection.builds = latest_builds_find(&project.settings, project.plan_path, &plan_text);
    if (ejection.builds.count == 0)
        cli_fail(EXIT_FAILURE,
                 "nothing has been built with this plan; clean, and build with mlcc first");
    if (ejection.builds.edited.count > 0)
        cli_fail(EXIT_FAILURE, "%s has changed since it was built; build with mlcc first",
                 printable(ejection.builds.edited.items[0]));
    ejection.compiler = latest_compiler(&ejection.builds);
    ejection.family = family_of_compiler(ejection.compiler);
    check_folder(cli->operands.items[0]);
    if (!directory_make_shared(cli->operands.items[0]))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    ejection.folder = path_resolve(cli->operands.items[0]);

    strings_add(&ejection.lost,
                "mlcc's own passes, such as those for loop nests, and the model's decisions");
    strings_add(
        &ejection.lost,
        "mlcc's checks that selects stay selects and that floating-point results stay the same");
    const struct choices choices = common_choices(&ejection);
    add_choices(&ejection, &choices);
    ejection.has_profile = choices.of[KNOB_PROFILE];
    if ((ejection.has_profile && !stock_profile_write(&ejection)) ||
        !publish(&ejection, "mlcc.cmake", cmake_include(&ejection)) ||
        !publish(&ejection, "flags", response_file(&ejection)))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    print(cli, &ejection);
    return EXIT_SUCCESS;
}

const struct subcommand eject_subcommand = {
    .name = "eject",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Writes what a stock compiler can use of the plan, and says what is lost.",
    .options = {CLI_JSON_OPTION},
    .run = run,
};
