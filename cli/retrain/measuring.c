#include "cli/retrain/measuring.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "cache/feedback/feedback.h"
#include "train/corpus/recipe.h"
#include "train/dataset.h"

#include <stdlib.h>

static struct strings programs_set_aside(void)
{
    struct child child = {.path = "/bin/sh", .streams = STREAMS_CAPTURED};
    strings_add(&child.arguments, "sh");
    strings_add(&child.arguments, layout_path(LAYOUT_CORPUS "/corpus.sh"));
    strings_add(&child.arguments, "holdout");
    if (!child_run(&child))
        cli_fail(EXIT_FAILURE, "the corpus step 'holdout' failed: %s", error_last());
    return strings_split(text_string(&child.output[0]), "\n");
}

struct strings measuring_corpus(const struct strings *names)
{
    struct strings all;
    if (!recipe_list(&all))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    for (size_t i = 0; i < names->count; i++)
        if (!strings_contain(&all, names->items[i]))
            cli_fail(EXIT_USAGE, "there is no corpus program '%s'; there are: %s",
                     printable(names->items[i]), strings_join(&all, ", "));
    const struct strings set_aside = programs_set_aside();
    struct strings usable = {0};
    for (size_t i = 0; i < all.count; i++)
        if (!strings_contain(&set_aside, all.items[i]))
            strings_add(&usable, all.items[i]);
    return usable;
}

const char *measuring_folder(const struct cli *cli)
{
    const char *const cache = settings_cache_directory(cli_settings(cli));
    const char *work = cli_value(cli, "work");
    if (!work && !cache)
        cli_fail(EXIT_FAILURE, "there is no home folder to build in; give --work");
    work = work ? work : path_join(cache, "corpus");
    if (!directory_make(work))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    return path_resolve(work);
}

const char *measuring_objective(const struct cli *cli, const char *allowed)
{
    const char *const objective = cli_value(cli, "objective");
    if (objective && !string_matches(objective, allowed))
        cli_fail(EXIT_USAGE, "--objective is one of: %s; not '%s'", allowed, printable(objective));
    return objective;
}

struct measuring_compiler measuring_compiler(const struct cli *cli)
{
    struct measuring_compiler chosen = {
        .program = cli_value(cli, "compiler") ? cli_value(cli, "compiler") : "gcc"};
    struct compiler compiler;
    struct identity identity;
    if (!compiler_find(chosen.program, &compiler))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    identity_probe(&compiler, &identity);
    if (!identity_family(&identity, &chosen.family))
        cli_fail(EXIT_FAILURE, "'%s' is neither GCC nor Clang", printable(compiler.path));
    chosen.name = identity_name(&identity);
    return chosen;
}

bool measuring_keep(const char *folder, const char *name, const char *store,
                    const struct record *record)
{
    struct text text = {0};
    record_write(record, &text);
    return folder ? file_append(string_format("%s/%s" DATASET_SUFFIX, folder, name), text.data,
                                text.length)
                  : feedback_add(store, &text);
}
