#include "ccwrap/trial/trial_inputs.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "base/pack.h"
#include "base/trial_protocol.h"

#include <stdlib.h>

/* The values of an option such as -L, whether they are joined to it or follow it. */
static struct strings values_of(const struct strings *arguments, const char *option)
{
    struct strings values = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        const char *const joined = string_after(arguments->items[i], option);
        if (joined && (*joined || i + 1 < arguments->count))
            strings_add(&values, *joined ? joined : arguments->items[i + 1]);
    }
    return values;
}

/* Adds the inputs that the command names, and every path at which -l could find a static library.
 * The tune ignores those that do not exist. */
static void add_named_files(const struct call *call, struct strings *files)
{
    for (size_t i = 0; i < call->arguments.count; i++) {
        const char *const word = call->arguments.items[i];
        if (word[0] != '-' && (path_is_source(word) ||
                               string_matches(word, "*.[sS] *.[ao] *.so *.so.[0-9]* *.ld *.lds")))
            strings_add(files, word);
    }
    const struct strings folders = values_of(&call->arguments, "-L");
    const struct strings libraries = values_of(&call->arguments, "-l");
    for (size_t i = 0; i < folders.count; i++)
        for (size_t j = 0; j < libraries.count; j++)
            strings_add(files, string_format("%s/lib%s.a", folders.items[i], libraries.items[j]));
}

void trial_inputs_record(const struct call *call, enum reason reason)
{
    const char *const folder = getenv(TRIAL_FOLDER_VARIABLE);
    if (!folder || reason == REASON_NESTED || reason == REASON_CONFIGURE)
        return;
    const char *const list = path_join(folder, TRIAL_INPUTS);
    const char *const current = path_resolve(".");
    if (!file_is_regular(list) || !current)
        return;
    struct strings files = {0};
    strings_add(&files, call->compiler.path);
    strings_extend(&files, &call->command.sources);
    for (size_t i = 0; i < call->unit_count; i++)
        strings_extend(&files, &call->units[i].analysis.code.headers);
    add_named_files(call, &files);
    for (size_t i = 0; i < files.count; i++)
        files.items[i] = path_join(current, files.items[i]);
    struct text out = {0};
    pack_number(&out, (uint64_t)(call->started * 1e6), 8);
    pack_strings(&out, &files);
    file_append(list, out.data, out.length);
}

void trial_record_unstripped(void)
{
    const char *const folder = getenv(TRIAL_FOLDER_VARIABLE);
    if (folder)
        file_append(path_join(folder, TRIAL_UNSTRIPPED), "", 0);
}
