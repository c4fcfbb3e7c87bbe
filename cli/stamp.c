/* mlcc stamp: a file for a build's objects to depend on. Dependency files must equal the plain
 * compiler's, so they cannot name the plan or the model. */
#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "cli/cli.h"
#include "predict/model/model.h"
#include "predict/profile_format/profile_table.h"
#include "predict/rules/cpu.h"

#include <stdlib.h>

/* A missing or damaged file is no error here. It hashes differently, so objects are rebuilt, and
 * the wrapper deals with it then. */
static void add_contents(struct hash *hash, const char *path)
{
    struct hash contents = {0};
    if (path)
        file_hash(path, &contents);
    hash_add(hash, contents);
}

static struct hash fingerprint(const struct project *project)
{
    static const enum setting deciding[] = {
        SETTING_ALLOW,   SETTING_DISABLE,        SETTING_DISPATCH,  SETTING_EFFORT,
        SETTING_EXCLUDE, SETTING_FLOATING_POINT, SETTING_OBJECTIVE, SETTING_ORDER,
        SETTING_PLUGIN,  SETTING_SCHEDULE,       SETTING_SECRETS};
    struct hash hash = {0};
    hash_add_string(&hash, MLCC_VERSION);
    hash_add_number(&hash, project->settings.problems.count);
    for (size_t i = 0; i < COUNT_OF(deciding); i++)
        hash_add_string(&hash, project->settings.of[deciding[i]].value);
    hash_add_string(&hash, cpu_of_project(project, NULL).name);
    add_contents(&hash, model_path(project));
    add_contents(&hash, project->plan_path);
    struct strings profiles = {0};
    if (project->plan_path)
        directory_list(profile_folder(project->plan_path), &profiles);
    for (size_t i = 0; i < profiles.count; i++) {
        /* It follows from the counts, and is written only after the first build with them. */
        if (string_equal(profiles.items[i], PROFILE_BRANCHES_FILE))
            continue;
        hash_add_string(&hash, profiles.items[i]);
        add_contents(&hash, path_join(profile_folder(project->plan_path), profiles.items[i]));
    }
    return hash;
}

static struct project project_asked_for(const struct cli *cli)
{
    const char *const given = cli_value(cli, "sources");
    if (!given)
        return cli->project;
    const char *const folder = path_resolve(given);
    if (!folder)
        cli_fail(EXIT_FAILURE, "there is no folder '%s'", printable(given));
    struct settings general;
    struct project project;
    settings_load(&general);
    project_find(folder, &general, &project);
    return project;
}

static int run(const struct cli *cli)
{
    /* A C comment, so that it can be a header too. */
    static const char opening[] = "/* mlcc stamp ";
    const char *const path = cli->operands.items[0];
    const struct project project = project_asked_for(cli);
    struct text old = {0};
    const bool exists = file_read(path, &old);
    if (old.length > 0 && !string_after(old.data, opening))
        cli_fail(EXIT_FAILURE, "'%s' is not a stamp, so it is left as it is", printable(path));
    struct text stamp = {0};
    text_format(&stamp, "%s%s */\n", opening, hash_to_string(fingerprint(&project)));
    /* During a tune the stamp is left alone: the tuner itself rebuilds what its trials change. */
    if (exists && (getenv(TRIAL_FOLDER_VARIABLE) || string_equal(text_string(&old), stamp.data)))
        return EXIT_SUCCESS;
    if (!file_publish(path, stamp.data, stamp.length))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    return EXIT_SUCCESS;
}

const struct subcommand stamp_subcommand = {
    .name = "stamp",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Updates a file when the plan, model, settings or processor change, so that objects "
               "rebuild.",
    .options = {{"sources", "FOLDER", "where the project is (the current folder)"}},
    .run = run,
};
