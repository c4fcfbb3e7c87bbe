#include "cli/summary.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *folder_of(const struct settings *settings)
{
    const char *const state = settings_state_directory(settings);
    return state ? path_join(state, "summaries") : NULL;
}

/* A path need not be UTF-8, so it is kept as a hash. */
static const char *name_for(const char *place)
{
    struct hash hash = {0};
    hash_add_string(&hash, place);
    return string_slice(hash_to_string(hash), 16);
}

bool summary_save(const struct settings *settings, const char *kind, const char *root,
                  json_t *result)
{
    const char *const folder = folder_of(settings);
    if (!folder)
        return error_set("there is no home folder to keep it in");
    json_t *const whole =
        json_pack("{si sI ss sO}", "version", SUMMARY_VERSION, "time", (json_int_t)time(NULL),
                  "directory", name_for(path_resolve(".")), "result", result);
    char *const text = json_dumps(whole, JSON_ENSURE_ASCII);
    const char *const path = string_format("%s/%s-%s.json", folder, kind, name_for(root));
    const bool saved = text ? directory_make(folder) && file_publish(path, text, strlen(text))
                            : error_set("it cannot be written as JSON");
    free(text);
    json_decref(whole);
    return saved;
}

struct summary summary_find(const struct project *project, const char *kind,
                            struct strings *problems)
{
    const char *const folder = folder_of(&project->settings);
    const char *const own = string_format("%s-%s.json", kind, name_for(project->root));
    const char *const here = name_for(path_resolve("."));
    struct strings names = {0};
    if (folder)
        directory_list(folder, &names);
    struct summary latest = {0};
    for (size_t i = 0; i < names.count; i++) {
        if (!string_matches(names.items[i], string_format("%s-*.json", kind)))
            continue;
        const char *const path = path_join(folder, names.items[i]);
        const bool is_own = string_equal(names.items[i], own);
        int version = 0;
        json_int_t time = 0;
        const char *directory = NULL;
        json_t *result = NULL;
        json_unpack(json_load_file(path, 0, NULL), "{si sI ss so}", "version", &version, "time",
                    &time, "directory", &directory, "result", &result);
        const bool readable = version == SUMMARY_VERSION && json_is_object(result);
        if (is_own && !readable)
            strings_add(problems,
                        string_format("'%s' is damaged, or from a later version of mlcc", path));
        if (readable && (is_own || string_equal(directory, here)) && time >= latest.time)
            latest = (struct summary){result, time};
    }
    return latest;
}
