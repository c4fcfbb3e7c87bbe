#include "base/files/build_folder.h"

#include "base/array.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <string.h>

static const struct {
    const char *marker; /* is at the top of the build folder */
    const char *file;   /* from there; it has the path between these two */
    const char *before, *after;
} systems[] = {
    {"CMakeCache.txt", "CMakeCache.txt", "\nCMAKE_HOME_DIRECTORY:INTERNAL=", "\n"},
    {"meson-info", "meson-info/meson-info.json", "\"source\": \"", "\""},
    {"config.status", "Makefile", "\nabs_top_srcdir = ", "\n"},
};

bool build_folder_find(const char *directory, struct build_folder *found)
{
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        const char *const marker = path_find_upward(directory, systems[i].marker);
        struct text text = {0};
        if (!marker || !file_read(path_join(path_directory(marker), systems[i].file), &text))
            continue;
        const char *const line = strstr(text_string(&text), systems[i].before);
        const char *const path = line ? line + strlen(systems[i].before) : "";
        *found = (struct build_folder){
            path_directory(marker),
            path_resolve(string_slice(path, strcspn(path, systems[i].after)))};
        if (found->sources && !path_is_within(found->sources, found->top))
            return true;
    }
    return false;
}
